# The Penn Chinese Treebank's tags and phrases. Rules write jieba's tags in quotation marks.
xpos: [AD, AS, BA, CC, CD, CS, DEC, DEG, DER, DEV, DT, ETC, FW, IJ, JJ, LB, LC, M, MSP, NN, NR, NT, OD, ON, P, PN, PU,
  SB, SP, URL, VA, VC, VE, VV]
phrase: [ADJP, ADVP, CLP, CP, DNP, DP, DVP, FRAG, IP, LCP, LST, NP, PP, PRN, QP, UCP, VCD, VCP, VNV, VP, VPT, VRD, VSB]
