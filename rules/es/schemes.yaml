# AnCora's spans. An apposition is a mention both with its noun and alone, with the commas or brackets around it.
# `--scheme corefud` gives spans without that punctuation.
ancora:
  singletons: false
  drop:
    close-apposition: mention.head is appos and (mention.head.is_attached_closely or mention.first.previous.form == '"')
    bare-predicate: mention.is_predicate and mention.is_nominal and mention.is_indefinite
  first:
    opening-mark: mention.first.previous if mention.is_set_off
    # The article of "del" and "al" stays with its preposition.
    contraction: mention.first.next if mention.first.is_contracted
  last:
    closing-mark: mention.wide_last.next if mention.is_closed_by_next_mark
    apposition: mention.wide_last
