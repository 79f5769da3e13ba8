# Pairs that may not corefer. They keep their entities apart through every later merge.

different-speakers:
  when:
    named-differently: not anaphor.entity.named_speaker agrees with candidate.entity.named_speaker

one-inside-the-other:
  search: {sentences: 0}
  when:
    argument: anaphor.head.parent == candidate.head
    inside: anaphor.last <= candidate.last
    no-apposition: anaphor.head is not (appos or nmod:desc or compound and NOUN) and candidate.head.parent != none

subject-and-object:
  search: {sentences: 0, direction: both}
  anaphors: anaphor.is_object and not anaphor.head.is_reflexive and anaphor.person == Third
  when:
    same-verb: anaphor.head.clause.subject == candidate.head

# Learned: no two mentions across the entities are of a kind that hardly ever corefers.
lexical-veto:
  when:
    no-name: not anaphor.is_name
    unlikely: >-
      string_pair(anaphor.entity, candidate.entity) <= tSPL or head_pair(anaphor.entity, candidate.entity) <= tHPL

# Learned: this kind of mention hardly ever has an antecedent.
rarely-anaphoric:
  when:
    learned: anaphor.is_first and candidate < anaphor and kind_refers_back(anaphor) <= tBack

# Tuned: how far a common noun can reach.
too-far:
  when:
    far: anaphor.is_first and anaphor.is_common and distance(anaphor, candidate) > tFar
