# What the ranker weighs. No feature has words for its values, so the model holds none.

mention:
  kind: mention.form_class
  number: mention.number
  gender: mention.gender
  tag-before: mention.first.previous.upos if not mention.first.starts_sentence
  tag-after: mention.last.next.upos if not mention.last.next.starts_sentence
  words-into-sentence: mention.head.position - mention.head.sentence_start.position
  verb-person: mention.head.own_clause.own_person
  verb-agreement: mention.head.own_clause.agreement
  verb-of-saying: listed(mention.head.own_clause, @saying-verbs)

anaphor:
  needs-a-person: anaphor.needs_a_person
  after-relative: anaphor.head.position - anaphor.head.previous(word.is_relative).position
  preposition: anaphor.preposition_class
  on-function-noun: anaphor.head.previous.is_idle
  on-person: anaphor.head.previous.is_person_noun
  own-verb-has-subject: anaphor.head.own_clause.overt_subject != none

candidate:
  case: candidate.head.grammatical_case
  animacy: candidate.animacy
  group: candidate.is_group
  divine: candidate.head.key in ["الله", "رب"]
  time: candidate.head.is_time
  quantifier: candidate.head.is_quantifier
  subject: candidate.is_subject
  after-inna: candidate.first.previous.is_inna
  genitive: candidate.first.previous.is_construct
  construct: candidate.head.is_construct
  conjunct: candidate.first.previous.letters == "و"
  partitive: candidate.first.previous is ADP and candidate.first.previous.key == "من"
  after-demonstrative: candidate.first.is_demonstrative or candidate.first.previous.is_demonstrative
  before-relative: candidate.last.next.is_relative
  adjective-like: candidate.head.letters matches /^م.*[وي]ن$|^.ا?..[وي]ن$/
  words: candidate.length
  words-to-sentence-end: candidate.head.next(word.starts_sentence).position - candidate.last.position
  repeats: frequency(candidate.heads)

pair:
  agree: can_stand_for(anaphor, candidate)
  same-features: anaphor.number == candidate.number and anaphor.gender == candidate.gender
  sentences: distance(anaphor, candidate)
  words-between: anaphor.head.position - candidate.last.position
  mentions-between: anaphor.position - candidate.position
  same-verb: anaphor.head.own_clause == candidate.head.own_clause
  verb-before: anaphor.head.own_clause.own_clause == candidate.head.own_clause
  own-subject: anaphor.head.own_clause.agent == candidate.head
  same-host: anaphor.head.previous.key == candidate.first.previous.key
  same-preposition: anaphor.head.previous is ADP and anaphor.head.previous.letters == candidate.first.previous.letters
  last-relative: anaphor.head.previous(word.is_relative) == candidate.head
  speech-between: anaphor.head.previous(VERB and word.key == "قال") > candidate.head
  described: anaphor.head.described == candidate.head
  before-conjunction: anaphor.head.before_conjunction == candidate.last

entity:
  size: candidate.entity.size
  rank: candidate.entity.rank
  candidates: candidate.entity.candidates
  nearer: candidate.entity.nearer
  entity-has-name: candidate.entity.is_name
  entity-has-pronoun: candidate.entity.is_third_pronoun
  entity-has-noun: candidate.entity.is_nominal
  entity-is-a-thing: candidate.entity.is_thing
  same-pronoun: anaphor.agreement in candidate.entity.agreement
