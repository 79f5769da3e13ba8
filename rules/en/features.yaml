# What the classifiers in sieves.yaml and schemes.yaml look at. In a sieve, a feature of `mention` is taken of both
# mentions. None reads a learned table, so tables from another corpus leave the models as good as they were.

form:
  kind: mention.form_class
  head: mention.head.core.key if not (mention.is_common or mention.is_name or mention.is_verb) or mention.is_time
  tag: mention.head.xpos
  determiner: mention.determiner otherwise mention.possessor.mention.form_class
  first-tag: mention.first.xpos
  words: mention.length
  modifiers: count(mention.modifiers)
  complement: mention.complement.child(case).lower otherwise mention.head.child(acl).deprel
  number: mention.number
  gender: mention.gender
  animacy: mention.animacy
  type: mention.type
  recognised: mention.head.ner
  likely-type: mention.likely_type
  class: mention.class
  likely-gender: mention.likely_gender
  capitalised: mention.head.core.is_capitalised
  found-by: mention.source

syntax:
  relation: mention.head.deprel
  role: mention.head.role.deprel
  preposition: mention.head.role.child(case).lower
  governor: mention.head.clause.key if not mention.is_nominal or mention.head.clause.key in @speech-verbs
  governor-class: word_type(mention.head.clause.key) if mention.head.clause is NOUN
  possessed: noun_class(mention.head.parent.key) if mention.head.is_possessive
  role-of-possessed: mention.head.parent.role.deprel
  governor-tag: mention.head.clause.xpos
  governor-relation: mention.head.clause.deprel
  depth: mention.head.depth
  predicate: mention.is_predicate
  first-conjunct: mention.larger != none
  word-before: mention.first.previous.sign
  word-after: mention.last.next.sign
  tag-after-that: mention.last.next.next.xpos
  place-in-sentence: mention.first.position - mention.head.sentence_first.position
  sentence-length: mention.head.sentence_last.position - mention.head.sentence_first.position
  sentence-end: mention.head.sentence_last.lower if mention.head.sentence_last is PUNCT
  auxiliary: mention.head.clause.child(aux).key
  subordinator: mention.head.clause.child(mark).lower
  negated: mention.head.clause has child(child.key == "not")
  quoted: mention.head.in_quotation

topic:
  same-heads: frequency(mention.head.core.key)
  same-strings: frequency(mention.string)
  head-so-far: occurrence(mention.head.core.key)
  string-so-far: occurrence(mention.string)
  word-so-far: mention.head.core.times_so_far
  same-words: mention.head.core.repeats
  drafted-size: mention.draft_size
  drafted-by: mention.draft_rule
  drafted-first: mention.draft_first == mention
  last-mentioned: mention.sentence - mention.draft_previous.sentence if mention.draft_previous != none else -1

document:
  sentence: anaphor.sentence
  has-speakers: anaphor.head.speaker != none
  i-words: anaphor.head.i_words
  you-words: anaphor.head.you_words

distance:
  sentences: anaphor.sentence - candidate.sentence
  mentions: anaphor.position - candidate.position
  words: anaphor.first.position - candidate.last.position
  paragraphs: anaphor.head.paragraph - candidate.head.paragraph
  nested: nested(anaphor, candidate)
  same-voice: anaphor.voice == candidate.voice
  drafted-together: anaphor.draft_first == candidate.draft_first
  drafted-link: anaphor.draft_antecedent == candidate
  same-relation: anaphor.head.rel == candidate.head.rel
  same-governor: anaphor.head.clause.key == candidate.head.clause.key
  same-number: anaphor.number == candidate.number
  same-type: anaphor.type == candidate.type
  entity-size: candidate.entity.size
  own-size: anaphor.entity.size
  entities-between: candidate.entity.rank
  entity-candidates: candidate.entity.candidates
  nearer-in-entity: candidate.entity.nearer
  entity-first: candidate.is_first
  genders-agree: anaphor.entity.gender agrees with candidate.entity.gender
  animacy-agrees: anaphor.entity.animacy agrees with candidate.entity.animacy
  numbers-agree: anaphor.entity.number agrees with candidate.entity.number
  entity-has-name: candidate.entity.is_name

overlap:
  same-string: anaphor.string == candidate.string
  same-to-head: anaphor.string_to_head == candidate.string_to_head
  same-head: anaphor.heads == candidate.heads
  same-head-form: anaphor.head.core.form == candidate.head.core.form
  same-stem: anaphor.head.event == candidate.head.event
  same-sense: anaphor.sense == candidate.sense
  head-in-candidate: anaphor.head.core.key in candidate.content_words
  head-in-anaphor: candidate.head.core.key in anaphor.content_words
  no-new-words: anaphor.content_words subset of candidate.content_words
  no-lost-words: candidate.content_words subset of anaphor.content_words
  no-new-modifiers: anaphor.modifiers subset of candidate.modifiers
  no-lost-modifiers: candidate.modifiers subset of anaphor.modifiers
  shared-modifier: anaphor.modifiers overlaps candidate.modifiers
  same-numerals: anaphor.numbers agrees with candidate.numbers
  same-possessor: anaphor.possessor.mention.draft_first == candidate.possessor.mention.draft_first
  same-complement: anaphor.complement.key == candidate.complement.key
  same-preposition: anaphor.head.child(case).lower == candidate.head.child(case).lower
  name-within: anaphor.name_words subset of candidate.name_words
  name-around: candidate.name_words subset of anaphor.name_words
  likeness: likeness(anaphor.head.core.key, candidate.head.core.key)
  broader: anaphor.head.core.key in candidate.broader
  narrower: candidate.head.core.key in anaphor.broader
  same-class: anaphor.class == candidate.class
  same-likely-type: anaphor.likely_type == candidate.likely_type
  shared-words: count(intersection(anaphor.content_words, candidate.content_words))
  new-words: count(anaphor.content_words) - count(intersection(anaphor.content_words, candidate.content_words))
  same-first-name: anaphor.first_name == candidate.surname or anaphor.surname == candidate.first_name
  own-first: anaphor.is_first
  entity-broader: anaphor.heads in candidate.entity.broader
  siblings: anaphor.head.role == candidate.head.role
  entity-has-head: anaphor.heads in candidate.entity.heads
  entity-has-string: anaphor.string in candidate.entity.string
  entity-has-words: anaphor.content_words subset of candidate.entity.content_words
  types-agree: anaphor.entity.type agrees with candidate.entity.type
  entity-heads: count(candidate.entity.heads)
  entity-definite: candidate.entity.is_definite

binding:
  pronoun: anaphor.head.lower
  other-pronoun: candidate.head.lower if not candidate.is_nominal
  same-pronoun: anaphor.pronoun_family == candidate.pronoun_family
  same-gender: anaphor.gender == candidate.gender
  likely-gender: anaphor.gender == candidate.likely_gender
  entity-likely-gender: anaphor.gender agrees with candidate.entity.likely_gender
  likeness: likeness(anaphor.gist, candidate.gist)
  governors-alike: likeness(anaphor.head.clause.key, candidate.head.clause.key)
  own-subject: anaphor.head.clause_subject == candidate.head
  same-clause: anaphor.head.clause == candidate.head.clause
  clause-below: anaphor.head.clause.parent == candidate.head.clause
  clause-above: anaphor.head.clause == candidate.head.clause.parent
  commands: candidate.sentence == anaphor.sentence and dominates(candidate.head.parent, anaphor.head)
  reporter: anaphor.head.reporter == candidate.head
  co-argument: anaphor.co_argument.mention.draft_first == candidate.draft_first
  same-co-argument: anaphor.co_argument.mention.draft_first == candidate.co_argument.mention.draft_first
  subjects-between: anaphor.head.subjects_so_far - candidate.head.subjects_so_far
  people-between: anaphor.people_so_far - candidate.people_so_far
  commas-between: anaphor.head.commas_so_far - candidate.head.commas_so_far
  main-subject: anaphor.head.ancestor(root).subject == candidate.head
  upper-subject: anaphor.head.clause.clause_subject == candidate.head
  subject-entity: anaphor.head.clause_subject.mention.draft_first == candidate.draft_first
  empty: anaphor.is_empty_it
  clause-follows: anaphor.head.parent.child((ccomp or xcomp or csubj or advcl) and child > child.parent).deprel
  entity-has-pronoun: anaphor.pronoun_family in candidate.entity.pronoun_family
  entity-has-other-pronoun: candidate.entity.is_pronoun
  entity-was-subject: candidate.entity.is_subject
  entity-speaks: candidate.entity.is_speaker
  entity-narrates: candidate.entity.narrates
  entity-gender: anaphor.gender in candidate.entity.gender

clauses:
  fronted: anaphor.head.fronted_in.subject == candidate.head
  fronted-for-another: anaphor.head.fronted_in.subject.mention.form_class
  fronted-for-its-entity: anaphor.head.fronted_in.subject.mention.draft_first == candidate.draft_first
  modifies-it: anaphor.head.ancestor(acl).parent == candidate.head
  subject-named-alike: anaphor.head.clause_subject.core.lower == candidate.head.core.lower
  named-in-its-clause: >-
    anaphor.head.next(word.mention.is_someone).core.lower == candidate.head.core.lower
    and anaphor.head.next(word.mention.is_someone).sentence == anaphor.sentence
  in-brackets: candidate.head.open_bracket != none
  recipient: anaphor.head.clause.parent.child(obj or iobj) == candidate.head
  upper-verb: anaphor.head.clause.parent.key if anaphor.head.clause is (ccomp or xcomp)
  subject-gender: anaphor.head.clause_subject.mention.likely_gender

speech:
  pronoun: anaphor.head.lower
  same-pronoun: anaphor.pronoun_family == candidate.pronoun_family
  same-speaker: anaphor.head.speaker == candidate.head.speaker
  same-listener: anaphor.head.addressee == candidate.head.addressee
  answers: anaphor.head.addressee == candidate.head.speaker
  spoken-to: anaphor.head.speaker == candidate.head.addressee
  turns: anaphor.head.turns_so_far - candidate.head.turns_so_far
  same-turn: anaphor.turn == candidate.turn
  same-tense: anaphor.head.clause.xpos == candidate.head.clause.xpos
  includes-speaker: candidate.includes_speaker
  filler: mention.head.clause is (parataxis or discourse) and mention.head.clause.key in ["know", "mean", "see"]
  entity-has-pronoun: anaphor.pronoun_family in candidate.entity.pronoun_family
  entity-has-voice: anaphor.voice in candidate.entity.voice

# For the edges of a mention, with `word` as a possible first or last word.
span:
  kind: mention.form_class
  relation: mention.head.deprel
  tag: mention.head.xpos
  recognised: mention.head.ner
  type: mention.type
  words: mention.length
  first-conjunct: mention.larger != none
  repeats: mention.head.core.repeats
  after-the-head: mention.head.next.sign
  from-the-head: word.position - mention.head.position
  word-tag: word.xpos
  word-relation: word.deprel
  word-recognised: word.ner
  word-capitalised: word.is_capitalised
  word-depth: word.depth - mention.head.depth

ending:
  as-extracted: word == mention.last
  with-appositions: word == mention.whole_last
  past-the-end: word.position - mention.whole_last.position
  ends-the-head: word == mention.head.core
  ends-the-name: word == mention.head.name_last
  ends-the-subtree: word == mention.head.right_edge
  ends-its-own-subtree: word.right_edge == word
  ends-a-dependent: mention.head.child(child > mention.head and child.right_edge == word).deprel
  word: word.sign
  next-word: word.next.sign
  next-tag: word.next.xpos
  tag-after-that: word.next.next.xpos
  next-relation: word.next.deprel
  next-phrase: word.next.parent.deprel
  next-recognised: word.next.ner
  next-capitalised: word.next.is_capitalised
  next-joined: not word.next.space_before
  next-depth: word.next.depth - mention.head.depth
  next-in-the-name: word.ner_last == word.next.ner_last
  next-dependent: mention.head.child(child.left_edge > word).deprel
  next-dependent-tag: mention.head.child(child.left_edge > word).xpos
  after-the-end: mention.whole_last.next.sign
  commas: word.next.commas_so_far - mention.head.commas_so_far
  has-verb: word.next.previous(VERB or AUX) > mention.head
  has-preposition: word.next.previous(ADP) > mention.head
  has-conjunction: word.next.previous(CCONJ) > mention.head
  has-dash: word.next.previous(word.form in ["--", "—", ";", ":"]) > mention.head
  in-brackets: word.open_bracket > mention.first
  in-a-quotation: word.opening_quote > mention.first and word.closing_quote != word

beginning:
  as-extracted: word == mention.first
  past-the-start: word.position - mention.first.position
  starts-the-subtree: word == mention.head.left_edge
  starts-the-name: word == mention.head.ner_first
  word: word.lower if not word.is_content else word.xpos
  previous-word: word.previous.sign
  previous-tag: word.previous.xpos
  previous-relation: word.previous.deprel
  previous-recognised: word.previous.ner
  previous-capitalised: word.previous.is_capitalised
  next-tag: word.next.xpos
  joined: not word.space_before
  starts-sentence: word.starts_sentence
  own-dependent: word.parent == mention.head
  previous-dependent: word.previous.parent == mention.head
  before-the-start: mention.first.previous.sign
  first-relation: mention.first.deprel
  has-mark: mention.head.previous(PUNCT) >= word
  has-determiner: mention.head.previous(DET) > word
  has-link: mention.head.previous(ADP or VERB or AUX) >= word
