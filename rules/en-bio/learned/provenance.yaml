# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: The CRAFT corpus, annotated by Bada, Cohen, Hunter, Verspoor and their colleagues at the University of Colorado. CC
  BY 3.0.
scheme: craft
documents: 60
words: 479569
genres: {general: 60}
tables:
  learned_gender: {counts: values Masc Fem Neut by mention.heads, rows: 44}
  learned_number: {counts: values Sing Plur by mention.head.core.lower if mention.is_nominal and not mention.is_coordination,
    rows: 104}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 527}
  phrase_corefers: {counts: mentions by mention.key if mention.is_repeated and not mention.is_modifier, rows: 1220}
  modifier_corefers: {counts: mentions by mention.key if mention.is_repeated and mention.is_modifier, rows: 237}
  head_corefers: {counts: mentions by mention.heads if mention.is_repeated, rows: 1279}
  opening_corefers: {counts: mentions by mention.content_first.stem if mention.is_repeated and not mention.is_one_term, rows: 868}
  corefers_before: {counts: mentions by mention.last.next.stem if mention.is_repeated, rows: 741}
  corefers_after: {counts: mentions by mention.first.previous.stem if mention.is_repeated, rows: 529}
  head_refers_back: {counts: 'anaphors by concat(mention.heads, mention.determiner) if mention.is_definite', rows: 951}
files: []
