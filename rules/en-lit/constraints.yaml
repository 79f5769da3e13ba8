# Only the sieves of names may join two characters, so no wrong pronoun or quotation can make one of two.
two-characters:
  when:
    both-named: anaphor.entity.is_character and candidate.entity.is_character

# Elizabeth Bennet is not Elizabeth Gardiner.
different-families:
  when:
    differ: not anaphor.entity.family_name agrees with candidate.entity.family_name

# Miss Bennet is not Mrs. Bennet.
miss-and-mrs:
  when:
    differ: not anaphor.entity.married agrees with candidate.entity.married

# The narrator is nobody whom the narration calls "he" or "she", or shows acting under a name.
narrator-and-another:
  when:
    differ: >-
      anaphor.entity.narrates and candidate.entity.is_narrated or anaphor.entity.is_narrated and candidate.entity.narrates

# One doubtful link must not hand a long chain, such as all of "my mother", to a character.
long-and-nameless:
  when:
    one-of-each: >-
      is_character_and_long_unnamed_chain(anaphor, candidate)
      or is_character_and_long_unnamed_chain(candidate, anaphor)

# A novel's long sentences and quotations are too often misparsed for these to hold.
pronoun-and-commanded-name: remove
speaker-and-quoted-pronoun: remove
