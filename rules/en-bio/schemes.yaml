replace: true

# CRAFT marks "bone morphogenetic protein 4 (BMP4)" as an apposition, and only the long form is in the chain.
craft:
  singletons: false
  drop:
    abbreviation-in-brackets: mention.is_gloss

full:
  singletons: false
