# What spaCy's French models often get wrong.

appositions:
  where: word is (nmod and (NOUN or PROPN)) and word has no child(case) and word.leftmost(not PUNCT).previous.form == ","
  set: {deprel: appos}

countries:
  where: word is NOUN and word.is_upper_case and word.lower in @countries
  set: {upos: PROPN}
