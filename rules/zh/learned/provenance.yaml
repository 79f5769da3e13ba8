# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: MMC (boyuanzheng010/mmc on GitHub) and the Chinese literature data set (lancopku/Chinese-Literature-NER-RE-Dataset),
  by their authors and annotators
scheme: full
documents: 827
words: 757567
genres: {general: 168}
tables:
  corefers: {counts: mentions by mention.noun if mention.is_common, rows: 242}
  kind_corefers: {counts: mentions by mention.kind, rows: 56}
  kind_refers_back: {counts: anaphors by mention.kind, rows: 56}
  string_pair: {counts: pairs by mention.string, rows: 159}
  head_pair: {counts: pairs by mention.heads, rows: 559}
  learned_gender: {counts: values Masc Fem by mention.heads, rows: 198}
  learned_number: {counts: values Sing Plur by mention.heads if mention.is_bare, rows: 285}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 484}
files: [corrected.conll, projected.conll]
