# What spaCy's Spanish models often get wrong.

relative-que:
  where: word.lower == "que" and word is (SCONJ and (nsubj or obj or obl)) and word.parent is acl
  set: {upos: PRON, feats: '"PronType=Rel"'}
