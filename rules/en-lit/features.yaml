# Sets of features besides those of the en pack.
character:
  is-character: mention.is_character
  title: mention.title
  times-a-person: mention.head.core.times_a_person
  times-speaking: mention.head.core.times_speaking
  times-a-place: mention.head.core.times_a_place

meaning:
  noun: mention.head.core.key if not mention.is_name
  marked: mention.is_marked
  like-a-person: likeness(mention.head.core.key, "gentleman")
  like-a-group: likeness(mention.head.core.key, "people")
  like-a-room: likeness(mention.head.core.key, "room")
  like-a-building: likeness(mention.head.core.key, "cottage")
  like-land: likeness(mention.head.core.key, "valley")
  like-a-road: likeness(mention.head.core.key, "road")
  like-a-vehicle: likeness(mention.head.core.key, "boat")
  like-furniture: likeness(mention.head.core.key, "door")
  broader: >-
    join(intersection(mention.broader, ["person", "structure", "vehicle", "area", "formation", "way", "water", "group"]), " ")
  possessor: mention.possessor.mention.pronoun_family
  complement-type: word_type(mention.complement.key)
  conjunct-type: word_type(mention.head.child(conj).key)
  subject-type: mention.head.child(nsubj).mention.pronoun_family otherwise word_type(mention.head.child(nsubj).key)
  verb: mention.head.clause.key
  drafted-pronoun: mention.draft_antecedent.pronoun_family
  drafted-type: mention.draft_first.likely_type
  nearest-plural: mention.head.previous(NNS).mention.likely_type
  nearest-noun: mention.head.previous(NOUN or PROPN).mention.likely_type

dialogue:
  reports-it: anaphor.head.reporter == candidate.head
  reports-the-last-turn: anaphor.previous_turn.reporter == candidate.head
  reports-the-next-turn: anaphor.next_turn.reporter == candidate.head
  reports-two-turns-back: anaphor.turn_before_last.reporter == candidate.head
  is-told: anaphor.head.reporter.hearer == candidate.head
  attributed: anaphor.head.reporter != none
  as-its-reporter: anaphor.head.reporter.mention.draft_first == candidate.draft_first
  quotations-between: anaphor.head.quotations_so_far - candidate.head.quotations_so_far
  in-the-last-turn: anaphor.previous_turn == candidate.turn
  two-turns-back: anaphor.turn_before_last == candidate.turn
  other-pronoun: candidate.pronoun_family
  entity-narrates: candidate.entity.narrates
  entity-speaks: candidate.entity.is_speaker
  entity-is-addressed: candidate.entity.is_addressee
  entity-is-character: candidate.entity.is_character
  entity-speaks-here: anaphor.voice in candidate.entity.speaking_voice
  entity-hears-here: anaphor.voice in candidate.entity.hearing_voice

entities:
  noun: mention.head.key if mention.is_common
  relation: mention.head.role.deprel
  quoted: mention.head.in_quotation
  same-head: anaphor.entity.heads overlaps candidate.entity.heads
  same-pronouns: anaphor.entity.pronoun_family overlaps candidate.entity.pronoun_family
  same-gender: anaphor.entity.gender overlaps candidate.entity.gender
  owns-it: anaphor.possessor.mention.draft_first == candidate.draft_first
  one-voice: anaphor.entity.speaking_voice overlaps candidate.entity.hearing_voice
  hears-it: anaphor.entity.hearing_voice overlaps candidate.entity.speaking_voice
  quotations-between: anaphor.head.quotations_so_far - candidate.head.quotations_so_far
  own-nouns: anaphor.entity.is_nominal
  own-pronouns: count(anaphor.entity.pronoun_family)
  own-speech: anaphor.entity.is_speaker
  own-narration: anaphor.entity.narrates
  entity-nouns: count(candidate.entity.heads)
  entity-pronouns: count(candidate.entity.pronoun_family)
  entity-narrates: candidate.entity.narrates
  entity-speaks: candidate.entity.is_speaker
  entity-is-character: candidate.entity.is_character
