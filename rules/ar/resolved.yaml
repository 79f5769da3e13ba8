# An attached pronoun changes the word that it is on, so only free subjects are replaced.
spelling:
  when:
    free: not anaphor.head.is_attached and not anaphor.head.is_copula
