# Democrat marks a relative pronoun and a verb that leaves out its subject, but no apposition and few predicates.
democrat:
  singletons: false
  drop:
    appositive: mention.head is appos and mention.larger == none
    predicative: mention.is_predicate and mention.is_nominal and mention.head has child(nsubj and child.key != "ce")

corefud:
  drop:
    verb: mention.is_shared_verb
