# What Romance languages add to the attributes of the ud pack. Each language fills the word lists.

mentions:
  determiner: mention.head.child(det).key
  complement: mention.head.child(nmod and child > mention.head)
  given_name: >-
    mention.head.lower if mention.is_name and mention.head is PROPN and mention.head has no child(det)
    and mention.head.ner not in [LOC, ORG]
  gender:
    woman: Fem if mention.given_name in @female-names
    man: Masc if mention.given_name in @male-names
  is_country: mention.is_name and mention.head.lower in @countries
  is_speaking: mention.is_subject and mention.head.clause.key in @speech-verbs
  # "El ministro", "la compañía": a definite noun with at most adjectives.
  is_short_description: >-
    mention.is_common and mention.is_marked_definite and mention.head has no child(appos or acl or nummod or Poss=Yes)
  # Nouns that writers use in turn for one thing. Each language replaces this with its own groups.
  sense: mention.head.key
