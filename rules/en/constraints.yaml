# English pairs that may not corefer, besides those of the ud pack.

# Anna Berg is not Karl Berg.
different-first-names:
  when:
    differ: not anaphor.entity.first_name agrees with candidate.entity.first_name
  examples:
    - "[Anna Berg]1 met [Eva Berg]2."

# The poet Keats is not the poet Shelley.
different-apposed-names:
  when:
    differ: not anaphor.entity.apposed_name agrees with candidate.entity.apposed_name
  examples:
    - "[The poet Keats]1 died young. [The poet Shelley]2 drowned."

# Tom's wife is not Bill's.
different-owners:
  when:
    differ: not anaphor.entity.likely_owner agrees with candidate.entity.likely_owner
  examples:
    - "Tom loves [his wife]1. Bill loves [his wife]2."

# Mr. Berg is not Mrs. Berg.
different-genders:
  when:
    differ: not anaphor.entity.stated_gender agrees with candidate.entity.stated_gender
  examples:
    - "[Mr. Hale]1 met [Mrs. Hale]2 at the station."

# "Omar spoke to him"
subject-and-object:
  anaphors: >-
    anaphor.is_pronoun and anaphor.person == Third and not anaphor.head.is_reflexive
    and (anaphor.is_object or anaphor.head is obl
    and anaphor.head.child(case).lower in ["to", "at", "for", "by", "from"])
  examples:
    - "[Omar]1 spoke to [him]2."

# Whom a speaker calls "you" is not that speaker, even where nothing says who speaks.
speaker-and-addressee:
  search: {direction: both, limit: 2}
  when:
    one-of-each: anaphor.is_addressee and candidate.is_speaker
    same-voice: anaphor.voice == candidate.voice
    same-sentence: anaphor.sentence == candidate.sentence
    unattributed: candidate.head.in_quotation and candidate.is_unattributed_speaker
  examples:
    - '"[I]1 saw [you]2."'

# Two named speakers in one exchange call the same person "you" only if the text says whom one of them addresses.
different-addressees:
  search: {limit: 4}
  when:
    both-you: anaphor.is_addressee and candidate.is_addressee
    one-exchange: anaphor.previous_turn == candidate.turn or anaphor.turn_before_last == candidate.turn
    other-speaker: are_different_names(anaphor.head.reporter, candidate.head.reporter)
    no-evidence: not anaphor.has_stated_hearer and not candidate.has_stated_hearer
  examples:
    - '"I saw [you]1," said Ann. ¶ "I saw you," said Bob. ¶ "I saw [you]2," said Carl.'

# "He" and "she" are no thing, unless the text treats it as someone.
person-and-thing:
  when:
    he-or-she: anaphor.is_he_or_she
    thing: candidate.entity.is_thing and not candidate.entity.may_be_someone
  examples:
    - "[The lamp]1 flickered. [He]2 closed the book."

person-and-organisation:
  when:
    he-or-she: anaphor.is_he_or_she
    organisation: candidate.entity.is_stated_organisation
  examples:
    - "[Marlow]1 was established by Edith Crane in 1902. [She]2 died in 1950."

# Things don't dance, so "they danced" is people, even two who were mentioned apart.
people-and-things:
  when:
    they: anaphor.is_pronoun and anaphor.number == Plur and anaphor.is_agent
    alive: anaphor.head.parent.key in @animate-verbs
    things: candidate.entity.is_thing and not candidate.entity.may_be_someone and not candidate.entity.is_group
  examples:
    - "Nora gave Tom [the keys]1. [They]2 hugged."

# Nor are the two of "Nora met Tom, and they hugged" just one of them.
people-and-one-of-them:
  anaphors: anaphor.is_pronoun and anaphor.number == Plur and anaphor.is_agent and anaphor.head.parent.key in @animate-verbs
  candidates: candidate.is_someone and candidate.number == Sing and candidate.co_argument.mention.is_someone
  search: {sentences: 1}
  when:
    third-person: anaphor.person == Third
  examples:
    - "[Ethan]1 met [Grace]2, and [they]3 hugged."

# "He thanked Paul": a subject pronoun is not a name in its own clause.
pronoun-and-commanded-name:
  anaphors: anaphor.is_name and anaphor.head is (obj or iobj or obl or nmod:poss) and not anaphor.head.in_quotation
  candidates: candidate.is_he_or_she and candidate.head is nsubj
  search: {sentences: 0}
  when:
    own-clause: anaphor.head.clause_subject == candidate.head
    no-other-name: anaphor.head.parent.key not in @naming-verbs and anaphor.head.child(case).lower != "as"
  examples:
    - "Adam Frost visited Oliver. [He]2 lent [Adam]1 a ladder."

# "We asked the boys to find the cups and wash them"
controller-and-object:
  anaphors: anaphor.is_pronoun and anaphor.is_object and not anaphor.head.is_reflexive and anaphor.head.parent is conj
  search: {sentences: 0}
  when:
    no-own-subject: anaphor.head.parent has no child(nsubj) and anaphor.head.parent.parent is xcomp
    controller: anaphor.head.parent.parent.subject == candidate.head
  examples:
    - "We asked [the boys]1 to find the cups and wash [them]2."

# Speakers say "I" of themselves.
speaker-and-quoted-pronoun:
  anaphors: anaphor.is_he_or_she and anaphor.head.opening_quote.next.is_capitalised
  search: {sentences: 3, direction: both}
  when:
    its-speaker: anaphor.head.opening_quote.attributed_to == candidate.head
  examples:
    - 'Oscar Webb was dismissed. [David Lowe]2 said: "We will not forget [his]1 work."'

# The Basic plan is not the Premium plan.
different-name-modifiers:
  when:
    differ: not anaphor.entity.name_modifiers agrees with candidate.entity.name_modifiers
  examples:
    - "[The Oslo office]1 is open. [The Bergen office]2 is shut."

different-named-owners:
  when:
    differ: not anaphor.entity.named_owner agrees with candidate.entity.named_owner
  examples:
    - "[Tom's car]1 is red. [Bill's car]2 is blue."

# Within one voice, "my desk" is not "your desk".
different-persons-as-owners:
  anaphors: anaphor.is_common and anaphor.possessor.mention.is_pronoun
  search: {limit: 4}
  when:
    same-noun: anaphor.heads == candidate.heads
    same-voice: anaphor.voice == candidate.voice
    one-turn: anaphor.head.paragraph == candidate.head.paragraph
    other-person: candidate.possessor.mention.is_pronoun and anaphor.possessor.mention.person != candidate.possessor.mention.person
  examples:
    - "[My desk]1 is tidy. [Your desk]2 is a mess."
