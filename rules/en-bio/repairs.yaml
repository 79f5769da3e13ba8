# The parser was trained on news and talk, so it takes gene names for people and many technical nouns for verbs.

titles: remove
name-parts: remove
personal-names: remove
middle-names: remove

misread-nouns:
  where: >-
    word is (VB or VBP or VBZ) and word is VERB and word.previous is not (TO or MD or PRP or WDT or AUX or RB)
    and is_likely_mistagged_noun(word)
  set:
    upos: NOUN
    xpos: NNS if word is VBZ else NN

# "type I fibers"
roman-one:
  where: word.form == "I" and word.previous is (NOUN or PROPN) and not word.starts_sentence
  set:
    upos: NUM
    xpos: CD
