# The ud pack's tables, keyed on Chinese heads. Its three tables of values are the six bootstrapped word lists: male
# and female, singular and plural, animate and inanimate. The seeds are the mentions whose own words say what they are.
tables:
  corefers:
    key: mention.noun if mention.is_common
  string_pair:
    key: mention.string
  head_pair:
    key: mention.heads
  learned_gender:
    values: [Masc, Fem]
    seed: mention.stated_gender
    key: mention.heads
  learned_number:
    seed: mention.stated_number
    key: mention.heads if mention.is_bare
  learned_animacy:
    seed: mention.stated_animacy
    key: mention.heads
