# CoNLL-2012 input: how Penn Treebank constituents become Universal Dependencies.

# For each phrase, the first of these searches to find a child gives the head. As in UD, content words are heads.
heads:
  NP: [last NN NNS NNP NNPS PRP NX, first NP, last NML CD QP, last JJ JJS JJR ADJP DT, last]
  NML: [last NN NNS NNP NNPS, first NML NP, last]
  NX: [last NN NNS NNP NNPS, first NX NP, last]
  NAC: [first NNP NNPS NN NNS NP, first]
  WHNP: [last NN NNS NNP, first WP WDT WHNP, last]
  QP: [last CD, last]
  PP: [first NP, first S SBAR PP ADJP ADVP, first]
  WHPP: [first WHNP, first]
  VP: [first VP, first VB VBD VBG VBN VBP VBZ, first MD TO, first]
  S: [first VP, first S, last ADJP NP PP, first SBAR SINV SQ SBARQ FRAG, first]
  SINV: [first VP, first VBD VBP VBZ MD, first S, first]
  SQ: [first VP, first SQ, first VBD VBP VBZ MD, first]
  SBAR: [first S SQ SINV SBAR FRAG, last]
  SBARQ: [first SQ SBARQ S, last]
  ADJP: [first ADJP JJ JJR JJS VBN VBG, last]
  ADVP: [last RB RBR RBS ADVP, last]
  otherwise: [first S SINV SQ SBARQ VP, first NP NML, first ADJP PP SBAR ADVP FRAG, first]

conversion:
  parts-of-speech:
    set:
      upos:
        noun: NOUN if word is (NN or NNS)
        name: PROPN if word is (NNP or NNPS)
        pronoun: >-
          PRON if word is (PRP or PRP$ or WP or WP$ or EX) or word is (DT or WDT) and word.phrase != none
          and word has no child(IN or NN or NNS) or word is DT and word.phrase == NP
          and word.lower in ["this", "that", "these", "those"]
        determiner: DET if word is (DT or PDT or WDT)
        auxiliary: >-
          AUX if word is MD or word.xpos matches /^VB/ and word.parent_phrase in [VP, SQ] and word.phrase == none
        verb: VERB if word.xpos matches /^VB/
        adjective: ADJ if word.xpos matches /^JJ/
        adverb: ADV if word.xpos matches /RB[RS]?$/ and word.xpos matches /^W?RB/
        adposition: ADP if word is (IN or RP) or word is TO and word.parent_phrase == PP
        particle: PART if word is (TO or POS)
        number: NUM if word is CD
        conjunction: CCONJ if word is CC
        interjection: INTJ if word is UH
        punctuation: PUNCT if word.xpos matches /^([^\w$]+|-.*-|HYPH|NFP)$/
        other: X
      # The format gives lemmas only for predicates.
      lemma:
        be: >-
          ("be") if word.lower in ["am", "is", "are", "was", "were", "been", "being", "'m", "'re"] or word is VBZ
          and word.lower == "'s"
        given: word.lemma if word.lemma != word.lower
        say: ("say") if word.lower == "said"
        plural: >-
          replace(replace(replace(word.lower, /ies$/, "y"), /(?<=ss|sh|ch)es$|(?<!s)s$/, ""), /men$/, "man")
          if word is (NNS or VBZ)
        past: replace(replace(word.lower, /ied$/, "y"), /ed$/, "") if word is VBD

  # In a flat phrase, "cats and dogs", the last noun was taken as the head.
  flat-coordinations:
    where: >-
      word is (NOUN or PROPN or PRON) and word < word.parent and word.parent_phrase in [NP, NML]
      and (word.next is CC or word.next.form == "," and word.parent.child(CC) > word)
      and word.parent.child(CC) < word.parent
    promote:
      parent-becomes: conj
      leave: word > word.parent.child(CC) and word < word.parent or word is CC

  relations:
    where: word.deprel == none
    set:
      deprel:
        root: root if word.parent == none
        punctuation: punct if word is PUNCT
        conjunction: cc if word is CC or word.phrase == CONJP
        disfluency: reparandum if word.phrase == EDITED
        interjection: discourse if word is UH or word.phrase == INTJ
        adposition: (mark if word.parent is VERB else case) if word is (IN or TO or POS) and word.phrase == none
        auxiliary: aux if word is AUX
        conjunct: >-
          conj if word > word.parent and word.phrase == word.parent_phrase
          and (word.parent has child(CC and child.parent_phrase == word.phrase and child > word.parent)
          or word.phrase == VP)
        possessor: nmod:poss if word is (PRP$ or WP$) or word < word.parent and word has child(POS)
        in-noun-phrase: >-
          (det:predet if word is PDT else det if word is DET else nummod if word is NUM and word < word.parent
          else compound if word is (NOUN or PROPN) and word < word.parent else amod if word < word.parent
          else acl:relcl if word.phrase == SBAR else acl if word is VERB else amod if word is ADJ and word.phrase != PP
          else nmod if word.phrase == PP
          else appos if word.phrase in [NP, PRN] and word.leftmost(true).previous is PUNCT or word.phrase == PRN
          else nmod:unmarked if word.phrase == NP or word is NUM else advmod)
          if word.parent_phrase in [NP, NML, NX, NAC, WHNP]
        empty-subject: expl if word is EX
        subject: >-
          nsubj if word.phrase == NP and word.parent_phrase in [S, SINV, SQ]
          and word == last(word.parent.children(child.phrase == NP and child.parent_phrase in [S, SINV, SQ]))
        relative-subject: >-
          nsubj if word.phrase in [NP, WHNP] and word.parent_phrase in [SBAR, SBARQ]
          and word.parent has no child(child.phrase == NP and child.parent_phrase == S)
        object: >-
          obj if word.phrase in [NP, WHNP] and word.parent_phrase in [VP, SBAR, SBARQ] and word.key not in @time-words
        oblique: (advcl if word is VERB else obl) if word.phrase in [NP, PP, WHPP]
        open-complement: >-
          xcomp if word.parent_phrase == VP
          and (word.phrase == ADJP or word.phrase == S and word has no child(child.phrase == NP and child < word))
        complement: >-
          ccomp if word.parent_phrase in [VP, ADJP] and word.phrase in [S, SBAR]
          and (word.child(IN) == none or word.child(IN).lower == "that")
        adverbial-clause: advcl if word.phrase in [S, SBAR]
        adverb: advmod if word is ADV
        other: dep

  copulas:
    where: >-
      word is (obj or xcomp and ADJ) and word > word.parent and word.parent.lemma == "be"
      and word.parent has no child(expl)
    promote:
      parent-becomes: cop
