# Pronouns are left out of the pair tables: what "it" or "you" meant in other documents says nothing about this one.
tables:
  string_pair:
    key: mention.string
  head_pair:
    key: mention.heads
