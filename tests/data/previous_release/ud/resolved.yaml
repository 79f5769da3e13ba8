# Resolved text. `anaphor` is the mention to replace, and `candidate` the one that names its entity.

# Other pronouns would need their language's cases and word order, so only subjects are replaced here.
spelling:
  when:
    pronoun: anaphor.is_pronoun and anaphor.person == Third and not anaphor.head.is_reflexive
    has-a-name: candidate.is_nominal or candidate.given_entity_name != none
    stands-alone: >-
      anaphor.is_subject and anaphor.head.space_before and anaphor.head.form matches /^\w/
      and not anaphor.head.previous.form matches /['’-]$/
    not-in-its-name: not nested(anaphor, candidate)
  first: mention.head
  last: mention.head
  # An article may be part of a contraction with the word before it.
  first-word: >-
    word.lower if word is (DET or PRON or NUM) and (word.starts_sentence or word.previous is PUNCT or not word.space_before)
  # Someone who is only ever "I" and "you" is named as the input names its speaker.
  stand-in: anaphor.named_speaker if candidate.is_pronoun and candidate.given_entity_name == none
