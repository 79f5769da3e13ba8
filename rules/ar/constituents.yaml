# CoNLL-2012 input: how the Arabic Treebank's tags and constituents become Universal Dependencies. The tags may be full
# (DET+NOUN+CASE_DEF_GEN, POSS_PRON_3MS) or reduced (DT+NN, PRP$).

# Heads come first. Full tags are too many to list, so a phrase may get a particle for its head, until the last steps.
heads:
  NP: [first]
  ADJP: [first]
  ADVP: [first]
  VP: [first VBD VBP VBN VB, first]
  PP: [first NP, first S SBAR PP ADJP ADVP, last]
  WHPP: [first WHNP, last]
  S: [first VP, first S, last ADJP NP PP, first SBAR SQ SBARQ FRAG, first]
  SQ: [first VP, first S SQ, last ADJP NP PP, first]
  SBAR: [first S SQ SBAR FRAG, last]
  SBARQ: [first S SQ SBARQ, last]
  otherwise: [first S SQ SBARQ VP, first NP, first ADJP PP SBAR ADVP FRAG, first]

conversion:
  parts-of-speech:
    set:
      upos:
        punctuation: PUNCT if word.xpos matches /^(PUNC|-[LR]RB-|\W+$)/
        name: PROPN if word.xpos matches /NOUN_PROP|NNP/
        number: NUM if word.xpos matches /NOUN_NUM|^NUM|CD$/
        noun: NOUN if word.xpos matches /NOUN|NN/
        adjective: ADJ if word.xpos matches /ADJ|JJ|VN$/
        pronoun: PRON if word.xpos matches /PRON|^[PIC]VSUFF_DO|^(PRP|WP|DT$)/
        particle: >-
          PART if word.xpos matches /^(PSEUDO_VERB|RP|\w*PART)$/ or word.xpos matches /^VB/
          and word.letters in ["ان", "لكن", "لعل", "ليت"]
        verb: VERB if word.xpos matches /(^|\+)([PIC]V(_PASS)?|VERB)(\+|$)|^VB/
        subordinator: SCONJ if word.xpos == "SUB_CONJ" or word.xpos == "IN" and word.parent_phrase == SBAR
        preposition: ADP if word.xpos in ["PREP", "IN"]
        conjunction: CCONJ if word.xpos in ["CONJ", "CC"]
        adverb: ADV if word.xpos matches /ADV|RB$/
        other: X if word.xpos != none
      # The lemma is the word column's second field, or has a column of its own.
      lemma: >-
        word.letters if word.has_placeholder_lemma
        else replace(word.form, /^[^#]+#|#.*/, "") if word.form matches /^[^#]+#.+#/

  features:
    set:
      # attributes.yaml has the cases of each feature.
      feats: >-
        join([word.case_from_xpos, word.state_from_xpos, word.gender_from_xpos, word.number_from_xpos,
        word.person_from_xpos, word.pronoun_type_from_xpos, word.voice_from_xpos], "|")

  relations:
    where: word.parent != none or word.phrase != none
    set:
      deprel:
        root: root if word.parent == none
        punctuation: punct if word is PUNCT and word.phrase == none
        conjunction: cc if word is CCONJ and word.phrase == none or word.phrase == CONJP
        preposition: case if word.parent_phrase in [PP, WHPP] and word < word.parent
        subordinator: mark if word.parent_phrase == SBAR and word.phrase == none
        particle: advmod if word.phrase in [PRT, ADVP, WHADVP]
        conjunct: >-
          conj if word.leftmost.previous is CCONJ and word.leftmost.previous.parent == word.parent
          and word.leftmost.previous > word.parent
        in-noun-phrase: word.relation_in_noun_phrase if word.parent_phrase in [NP, WHNP, QP]
        topic: >-
          nsubj if word.phrase == NP and word.parent_phrase in [S, SQ] and word == word.parent.child(child.phrase == NP
          and not child.is_time) and word < word.parent
        relative: >-
          (nsubj if word.parent.child(child.phrase == NP and child is not PRON) == none else dep) if word.phrase == WHNP
        subject-after-its-verb: >-
          nsubj if word.phrase == NP and word.parent_phrase == VP and (is_subject_of_inna(word)
          or is_first_possible_subject(word) and not has_preverbal_noun_phrase(word.parent))
        object: obj if word.phrase == NP and word.parent_phrase == VP and not word.is_time
        oblique: obl if word.phrase in [NP, PP, WHPP]
        complement: ccomp if word.parent_phrase == VP and word.phrase in [S, SBAR, VP]
        adverbial-clause: advcl if word.phrase in [S, SBAR]
        other: dep

  verbs-after-particles:
    where: word is VERB and word.phrase == none and word.parent_phrase == VP and word.parent is not VERB
    promote:
      parent-becomes: advmod
  nouns-after-marks:
    where: word.parent_phrase == NP and word is not (PUNCT or CCONJ) and word.parent is (PUNCT or CCONJ)
    promote:
      parent-becomes: punct
  nouns-after-demonstratives:
    where: >-
      word.parent_phrase == NP and word.parent.is_demonstrative and word.leftmost.previous == word.parent
      and word.has_article
    promote:
      parent-becomes: det
