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
