# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: 'Learned from AnCora (Recasens and Martí 2010), in CorefUD, CC BY 4.0. Rebuild with: python -m benchmarks rebuild_languages'
scheme: ancora
documents: 87
words: 31274
genres: {general: 87}
tables:
  corefers: {counts: mentions by mention.head.key if not mention.is_name, rows: 423}
  kind_corefers: {counts: mentions by mention.kind, rows: 97}
  kind_refers_back: {counts: anaphors by mention.kind, rows: 97}
  string_pair: {counts: pairs by mention.string otherwise mention.head.lower, rows: 535}
  head_pair: {counts: pairs by mention.head.core.key if not mention.is_coordination, rows: 3740}
  learned_gender: {counts: values Masc Fem Neut by mention.heads, rows: 6}
  learned_number: {counts: values Sing Plur by mention.head.core.lower if mention.is_nominal and not mention.is_coordination,
    rows: 9}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 30}
files: [dev.conllu, train.conllu]
