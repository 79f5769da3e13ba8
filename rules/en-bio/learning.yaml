# What the classifiers know about words.
tables:
  corefers: remove
  kind_corefers: remove
  kind_refers_back: remove
  string_pair: remove
  head_pair: remove
  # How often a text that an article repeats is in a chain: as a phrase, and as a modifier.
  phrase_corefers:
    counts: mentions
    key: mention.key if mention.is_repeated and not mention.is_modifier
    least-documents: 2
  modifier_corefers:
    counts: mentions
    key: mention.key if mention.is_repeated and mention.is_modifier
    least-documents: 2
  head_corefers:
    counts: mentions
    key: mention.heads if mention.is_repeated
    least-documents: 2
  opening_corefers:
    counts: mentions
    key: mention.content_first.stem if mention.is_repeated and not mention.is_one_term
    least-documents: 2
  corefers_before:
    counts: mentions
    key: mention.last.next.stem if mention.is_repeated
  corefers_after:
    counts: mentions
    key: mention.first.previous.stem if mention.is_repeated
  # How often a head has an antecedent though its text is new.
  head_refers_back:
    counts: anaphors
    key: concat(mention.heads, mention.determiner) if mention.is_definite
thresholds:
  replace: true
