# Pairs that may not corefer. They keep their entities apart through every later merge.

subject-and-object:
  replace: true
  search: {sentences: 0, direction: both, limit: 8}
  anaphors: anaphor.is_third_pronoun and anaphor.head.is_verbs_object and anaphor.head.own_clause is VERB
  when:
    same-verb: anaphor.head.own_clause.overt_subject == candidate.head

ending-and-object:
  search: {sentences: 0, limit: 2}
  anaphors: anaphor.is_third_pronoun
  candidates: candidate.head.is_subject_ending
  when:
    next: anaphor.head.previous == candidate.head and anaphor.head.is_attached

# Inside a phrase, only a relative clause or a participle takes up the phrase itself.
one-inside-the-other:
  replace: true
  search: {sentences: 0, limit: 8}
  candidates: candidate.is_nominal
  when:
    inside: inside(anaphor, candidate)
    not-resumptive: not (anaphor.head.is_relative or anaphor.is_pronoun and anaphor.head.resumes)
    no-apposition: anaphor.head is not appos

# A name of unknown gender can be "he" or "she", but not both.
he-or-she:
  when:
    differ: not anaphor.entity.singular_pronoun agrees with candidate.entity.singular_pronoun
