replace: true

# OntoNotes marks neither predicates nor appositives.
ontonotes:
  singletons: false
  drop:
    predicative: mention.is_predicate and mention.is_common and not mention.is_pointed_at
    appositive: mention.head is appos and mention.larger == none

full:
  singletons: false
