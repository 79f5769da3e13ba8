# The passes that Romance languages share. Each language adds its examples.

descriptions:
  after: proper-head
  anaphors: anaphor.is_first and anaphor.is_short_description
  search: {sentences: 4}
  when:
    not-nested: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
  prefer:
    recent: -distance(anaphor, candidate)
    topic: min(frequency(candidate.heads), 4)
    subject: 2 if candidate.is_subject
  rules:
    synonym:
      when:
        same-sense: anaphor.sense == candidate.sense
        plain?: anaphor.modifiers == none or anaphor.is_pointed_at
    person:
      when:
        people: anaphor.type == PERSON and candidate.type == PERSON and anaphor.number == Sing
        known: candidate.entity.is_name
        subject?: anaphor.is_subject
        earlier-sentence: distance(anaphor, candidate) > 0
        same-gender?: anaphor.entity.gender agrees with candidate.entity.gender

# Learned. A language lists `replaces: [pronouns]` itself, as an edit of that sieve in a later pack would make it run too.
ranked-pronouns:
  before: cataphora
  anaphors: >-
    (anaphor.is_first or anaphor.entity.is_speaker and not anaphor.entity.is_nominal)
    and anaphor.person == Third and (anaphor.is_pronoun or anaphor.points_at_a_noun)
  candidates: candidate.person == Third
  search: {sentences: 4, limit: 25}
  when:
    not-nested: not nested(anaphor, candidate)
    number: anaphor.number agrees with candidate.number
    gender: anaphor.gender agrees with candidate.gender
  classifier:
    learner: ranker
    use: [basic-form, basic-distance, basic-binding]
    threshold: 0.2
    trees: 80
    depth: 3
    smoothing: 20
