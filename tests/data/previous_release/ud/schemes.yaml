# Annotation schemes: what is left of the entities once resolution is over.

# What most CorefUD corpora do: a phrase and its apposition are one mention, and a predicate is none.
corefud:
  singletons: false
  drop:
    appositive: mention.head is appos and mention.head > mention.head.parent and mention.larger == none
    predicative: mention.is_predicate and mention.head has child(nsubj) and mention.is_nominal
  last: last([mention.last, mention.head.full_last])

full:
  singletons: false
