# The pruning rules that Romance languages share.

prune:
  measure:
    when:
      unit: mention.head.key in @measure-nouns
      indefinite?: mention.is_indefinite
