# Sets of features for the classifiers of a pack that extends this one. They name no words, and are few enough to be
# learned from some tens of documents. A feature of `mention` is taken of both mentions.

basic-form:
  tag: mention.head.upos
  relation: mention.head.role.rel
  small-word: mention.head.lower if not mention.is_nominal else mention.head.child(det or Poss=Yes).key
  words: mention.length
  number: mention.number
  type: mention.type
  indefinite: mention.is_indefinite
  depth: mention.head.depth
  preposition: mention.head.child(case).key
  first-conjunct: mention.larger != none
  same-heads: frequency(mention.heads)
  drafted-size: mention.draft_size

basic-distance:
  sentences: anaphor.sentence - candidate.sentence
  mentions: anaphor.position - candidate.position
  same-voice: anaphor.voice == candidate.voice
  same-relation: anaphor.head.rel == candidate.head.rel
  same-number: anaphor.number == candidate.number
  same-gender: anaphor.gender == candidate.gender
  drafted-by: anaphor.draft_rule
  drafted-link: anaphor.draft_antecedent == candidate
  drafted-together: anaphor.draft_first == candidate.draft_first
  entity-size: candidate.entity.size
  entities-between: candidate.entity.rank
  entity-candidates: candidate.entity.candidates
  entity-has-name: candidate.entity.is_name
  numbers-agree: anaphor.entity.number agrees with candidate.entity.number
  genders-agree: anaphor.entity.gender agrees with candidate.entity.gender

basic-wording:
  same-string: anaphor.string == candidate.string
  same-lemmas: anaphor.lemma_string == candidate.lemma_string
  same-head: anaphor.heads == candidate.heads
  head-in-candidate: anaphor.heads in candidate.content_words
  no-new-words: anaphor.content_words subset of candidate.content_words
  no-lost-words: candidate.content_words subset of anaphor.content_words
  shared-modifier: anaphor.modifiers overlaps candidate.modifiers
  shared-name: anaphor.name_words overlaps candidate.name_words
  same-type: anaphor.type == candidate.type
  modifiers: count(anaphor.modifiers)
  entity-has-head: anaphor.heads in candidate.entity.heads

basic-binding:
  own-subject: anaphor.head.binder == candidate.head
  same-clause: anaphor.head.clause == candidate.head.clause
  commands: dominates(candidate.head.parent, anaphor.head)
  same-verb: anaphor.head.clause.key == candidate.head.clause.key
  entity-has-pronoun: candidate.entity.is_pronoun
  entity-was-subject: candidate.entity.is_subject
  entity-is-person: PERSON in candidate.entity.type
