# CoNLL-2012 input: how the Penn Chinese Treebank's constituents become Universal Dependencies.

# For each phrase, the first of these searches to find a child gives the head. As in UD, content words are heads.
heads:
  NP: [last NP NN NR NT PN, last QP DP, last]
  QP: [last QP CD OD, first]
  DP: [first DT DP, first]
  DNP: [first NP ADJP QP LCP PP, first]
  LCP: [first NP, first IP QP LCP, first]
  PP: [first NP LCP QP, first IP PP, last]
  CP: [first IP CP, first]
  IP: [first VP, first IP CP, last NP, first]
  VP: [first VV VA VC VE VCD VCP VNV VPT VRD VSB, first VP, first IP, last]
  ADJP: [last JJ ADJP, last]
  otherwise: [first IP CP VP, last NP NN NR, first VV VA, first]

conversion:
  parts-of-speech:
    set:
      upos: word.treebank_upos otherwise X
  labels:
    set:
      deprel:
        root: root if word.parent == none
        punctuation: punct if word is PUNCT
        conjunction: cc if word is CC
        adposition: case if word is (P or LC or DEG or BA or LB)
        marker: mark if word is (DEC or CS or MSP or DEV or DER)
        counter: clf if word is M
        conjunct: >-
          conj if word.parent_phrase == NP and word < word.parent and word is (NOUN or PROPN or PRON)
          and precedes_sibling_conjunction(word)
        relative-clause: acl if word.parent_phrase == NP and word.phrase in [CP, IP]
        aside: parataxis if word.phrase == PRN
        pointer: det if word.parent_phrase == NP and word is DET
        number: nummod if word.parent_phrase in [NP, DP, QP] and word is NUM
        quality: amod if word.parent_phrase == NP and word is ADJ
        owner: >-
          nmod if word.parent_phrase == NP and (word.phrase in [DNP, PP, LCP] or word is PRON and word < word.parent)
        noun: compound if word.parent_phrase == NP and word < word.parent
        time: obl:tmod if word is NT
        oblique: obl if word.phrase in [PP, LCP]
        subject: nsubj if word.parent_phrase == IP and word.phrase == NP and word < word.parent
        object: obj if word.parent_phrase == VP and word.phrase == NP and word > word.parent
        complement: ccomp if word.parent_phrase == VP and word.phrase in [IP, CP]
        clause: conj if word.phrase in [IP, VP]
        adverb: advmod if word is ADV
        other: dep
