# Pairs that may not corefer. They keep their entities apart through every later merge.
replace: true

different-speakers:
  when:
    named-differently: not anaphor.entity.named_speaker agrees with candidate.entity.named_speaker

# 王建国 is not 王小梅, though 王老师 may be either.
different-names:
  when:
    differ: >-
      not anaphor.entity.full_name agrees with candidate.entity.full_name
      or not anaphor.entity.first_name agrees with candidate.entity.first_name

different-countries:
  when:
    differ: not anaphor.entity.country agrees with candidate.entity.country

# 王先生 is not 王太太.
different-genders:
  when:
    differ: not anaphor.entity.stated_gender agrees with candidate.entity.stated_gender

one-inside-the-other:
  search: {sentences: 0, direction: both}
  when:
    argument: anaphor.head.parent == candidate.head
    inside: anaphor.first >= candidate.first and anaphor.last <= candidate.last
    no-apposition: anaphor.head is not appos

# 他看见了她, 她对他说: an object or oblique is not its own clause's subject.
subject-and-object:
  search: {sentences: 0}
  anaphors: anaphor.is_pronoun and anaphor.is_acted_on and not anaphor.head.is_reflexive
  when:
    own-subject: anaphor.head.last_subject == candidate.head
    same-clause: same_clause(anaphor, candidate) and anaphor.head.parent == candidate.head.parent

# Learned: no two mentions across the entities are of a kind that hardly ever corefers.
lexical-veto:
  when:
    no-name: not anaphor.is_name
    unlikely: >-
      string_pair(anaphor.entity, candidate.entity) <= tSPL or head_pair(anaphor.entity, candidate.entity) <= tHPL

# Learned: this kind of mention hardly ever has an antecedent.
rarely-anaphoric:
  when:
    learned: anaphor.is_first and anaphor.is_common and candidate < anaphor and kind_refers_back(anaphor) <= tBack

# Tuned: how far a common noun can reach.
too-far:
  when:
    far: anaphor.is_first and anaphor.is_common and not anaphor.is_one_of_a_kind and distance(anaphor, candidate) > tFar

# Where a third person speaks third, the order of the utterances does not show whom the first speaker addressed.
third-speakers-addressee:
  search: {limit: 2}
  when:
    both-you: anaphor.is_addressee and candidate.is_addressee
    first-and-third-utterance: anaphor.head.answered.answered == candidate.head.utterance
    opening: candidate.head.answered == none
    guessed: anaphor.head.hearer == none or candidate.head.hearer == none
    both-named: anaphor.head.reporter.is_name_part and candidate.head.reporter.is_name_part
    other-name: anaphor.head.reporter.key != candidate.head.reporter.key
  examples:
    - "李梅说：“我看见[你]1了。” ¶ 张强说：“我看见你了。” ¶ 王丽说：“我看见[你]2了。”"
