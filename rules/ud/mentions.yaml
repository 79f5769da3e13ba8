# Which stretches of text are mentions. Extraction is generous, and pruning takes back what can't refer.

extract:
  coordinations:
    from: words
    when:
      conjuncts: word.heads_phrase and word has child(conj and child.heads_phrase)
    first: word.phrase_first
    last: last(word.children(conj and child.heads_phrase)).full_last
  noun-phrases:
    from: words
    when:
      nominal: word.heads_phrase
    first: word.phrase_first
    last: word.phrase_last
  pronouns:
    from: words
    when:
      pronoun: word is (PRON or DET and Poss=Yes)

prune:
  inside-larger:
    when:
      same-head: mention.larger != none
      no-conjunct: not mention.larger.is_coordination or mention.is_coordination
  expletive:
    when:
      relation: mention.head is expl
  asks-or-denies:
    when:
      kind: mention.head is (PronType=Int and not PronType=Rel or PronType=Neg)
  # Some corpora leave these out. Each rule is off until tuning relaxes its last condition.
  appositives:
    when:
      appositive: mention.head is appos
      off-by-default?: false
  predicates:
    when:
      predicate: mention.is_predicate
      off-by-default?: false
  relative-pronouns:
    when:
      relative: mention.head.is_relative
      off-by-default?: false
  reflexives:
    when:
      reflexive: mention.head.is_reflexive
      off-by-default?: false
  # Learned.
  rarely-corefers:
    when:
      learned: corefers(mention) <= tC
      indefinite?: mention.is_indefinite
  kind-rarely-corefers:
    when:
      learned: kind_corefers(mention) <= tKind

# The mention with the highest score, or else the earliest, names its entity.
naming:
  prefer:
    name: 8 + min(count(mention.name_words), 3) if mention.is_name
    nominal: 4 if mention.is_nominal
    not-possessive: 0.5 if not mention.head.is_possessive
  last: mention.head.name_last if not mention.is_coordination

words:
  heads_phrase: word is ((NOUN or PROPN or PRON) and not (flat or fixed or goeswith or compound))
  # Whether a dependent is part of its parent's noun phrase, rather than of the clause that the parent may head.
  in_phrase: >-
    word is (det or amod or nummod or compound or nmod or flat or fixed or goeswith or acl or clf)
    and not word.parent.child(conj) < word

  left_edge: word.leftmost(not PUNCT)
  right_edge: word.rightmost(not PUNCT)
  phrase_first: first([word] + word.children(child.in_phrase).left_edge)
  phrase_last: last([word] + word.children(child.in_phrase).right_edge)
  # With appositions, and without clauses.
  full_last: last([word.phrase_last] + word.children(appos and not word.child(conj) < child).right_edge)
  name_last: last([word] + word.children(child.in_phrase and not acl).right_edge)
