# The tables are ud's, and see normalised words through `key` and `string`. None is trained in this pack.
tables:
  string_pair:
    key: mention.string otherwise mention.head.letters
