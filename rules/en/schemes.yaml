# OntoNotes makes one mention of a phrase and its apposition, and marks no predicates, roles or relative pronouns.
ontonotes:
  singletons: false
  drop:
    appositive: mention.head.is_apposition and mention.larger == none
    predicative: mention.is_predicate
    role: mention.source == "roles"
    relative-pronoun: mention.head.is_relative
    lone-verb: mention.is_verb and not mention.is_linked
  last: mention.whole_last
  choose:
    first:
      when:
        may-corefer: mention.may_corefer
      among: mention.beginnings
      classifier: {learner: ranker, use: [span, beginning], trees: 100}
    last:
      when:
        may-corefer: mention.may_corefer
      among: mention.endings
      classifier: {learner: ranker, use: [span, ending], trees: 120}

corefud: remove

full:
  drop:
    lone-verb-or-role: mention.source in ["verbs", "clauses", "roles", "parts-of-names"] and not mention.is_linked
