# The Arabic Treebank's phrases. Its tags are made of parts, so rules match them with regular expressions.
phrase: [ADJP, ADVP, CONJP, FRAG, NAC, NP, PP, PRN, PRT, QP, S, SBAR, SBARQ, SQ, UCP, VP, WHADVP, WHNP, WHPP]
