# OntoNotes makes one mention of a phrase and its apposition, and marks no relative pronouns or pronouns for a copula.
ontonotes:
  singletons: false
  drop:
    appositive: mention.head is appos and mention.is_nominal and mention.larger == none
    relative-pronoun: mention.head.is_relative and mention.length == 1
    copula: mention.is_pronoun and mention.head.is_copula
  last: last([mention.last, mention.head.full_last])
