# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: 'Learned from Democrat (Landragin 2016), as parsed by Bruno Oberle, CC BY-SA 4.0. Rebuild with: python -m benchmarks
  rebuild_languages'
scheme: democrat
documents: 46
words: 28279
genres: {general: 46}
tables:
  corefers: {counts: mentions by mention.head.key if not mention.is_name, rows: 295}
  kind_corefers: {counts: mentions by mention.kind, rows: 88}
  kind_refers_back: {counts: anaphors by mention.kind, rows: 88}
  string_pair: {counts: pairs by mention.string otherwise mention.head.lower, rows: 1023}
  head_pair: {counts: pairs by mention.head.core.key if not mention.is_coordination, rows: 3775}
  learned_gender: {counts: values Masc Fem Neut by mention.heads, rows: 9}
  learned_number: {counts: values Sing Plur by mention.head.core.lower if mention.is_nominal and not mention.is_coordination,
    rows: 14}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 12}
files: [dev.conllu, train.conllu]
