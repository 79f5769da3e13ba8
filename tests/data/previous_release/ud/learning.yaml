# What `corefsieve train` counts, and the thresholds that `corefsieve tune` sets. A table that has not been trained and
# a threshold that has not been set trigger nothing.

tables:
  # How often a head word is in a chain. Names are spared.
  corefers:
    counts: mentions
    key: mention.head.key if not mention.is_name
  # The same for a kind of mention, and how often that kind has an antecedent. Corpora differ in what they mark, and a
  # few documents are enough to tell.
  kind_corefers:
    counts: mentions
    key: mention.kind
  kind_refers_back:
    counts: anaphors
    key: mention.kind
  # How often two strings, or two heads, corefer when a document has both.
  string_pair:
    counts: pairs
    key: mention.string otherwise mention.head.lower
    genre-smoothing: 10
  head_pair:
    counts: pairs
    key: mention.head.core.key if not mention.is_coordination
    genre-smoothing: 10
  # Word lists: pronouns label their chains, and the chains label their nouns.
  learned_gender:
    counts: values
    values: [Masc, Fem, Neut]
    seed: mention.gender if mention.is_pronoun and mention.person == Third
    key: mention.heads
    least-documents: 2
  learned_number:
    counts: values
    values: [Sing, Plur]
    seed: mention.number if mention.is_pronoun
    key: mention.head.core.lower if mention.is_nominal and not mention.is_coordination
    least-documents: 2
  learned_animacy:
    counts: values
    values: [Anim, Inan]
    seed: Anim if mention.person != Third else mention.animacy if mention.is_pronoun or mention.is_name
    key: mention.heads
    least-documents: 2

thresholds:
  tC: {try: [0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2]}
  tKind: {try: [0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3]}
  tBack: {try: [0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3]}
  tFar: {try: [3, 5, 10, 20, 40]}
  tSPL: {try: [0.01, 0.02, 0.04, 0.07, 0.1, 0.15]}
  tHPL: {try: [0.01, 0.02, 0.04, 0.07, 0.1, 0.15]}
  tSPU: {try: [0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
  tHPU: {try: [0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
