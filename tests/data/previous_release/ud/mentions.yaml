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
      kind: mention.head is (PronType=Int and not PronType=Rel or PronType=Neg or PronType=Rcp)
  # Short reflexives mostly belong to their verb.
  reflexive-clitic:
    when:
      reflexive: mention.head.is_reflexive and not mention.head.is_possessive
      short?: length(mention.head.form) < 4 and mention.head has no child(case)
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
  heads_phrase: >-
    word is ((NOUN or PROPN or PRON) and not (flat or fixed or goeswith or compound or case or mark or cc))
    and word has no child(fixed)
    or word is ((DET or NUM or X or SYM or ADJ and word has child(det)) and (nsubj or obj or iobj or obl or nmod))
  # Whether a dependent is part of its parent's noun phrase, rather than of the clause that the parent may head.
  in_phrase: >-
    not word.parent.child(conj) < word and (word is det or not word.parent.is_relative) and not word.stands_before_phrase
    and (word is (det or amod or nummod or compound or nmod or flat or fixed or goeswith or acl or clf)
    and (word is acl or not word.parent.is_personal_pronoun)
    or word == word.parent.apposed_proper
    or word is case and word > word.parent and word.form matches /^['’]/
    or word is (obl or xcomp or ccomp) and word > word.parent and word.parent has no child(cop or nsubj))
  # Before the noun's preposition or copula, or a clause that a comma sets off.
  stands_before_phrase: >-
    word < word.parent.child((case or cop) and child < word.parent)
    or word is acl and word < word.parent and word.right_edge.next.form == ","

  left_edge: word.leftmost(not PUNCT)
  right_edge: word.rightmost(not PUNCT)
  phrase_first: first([word] + word.children(child.in_phrase).left_edge)
  phrase_last: with_closing_mark(word.phrase_first, last([word] + word.children(child.in_phrase).right_edge))
  # With appositions, and without clauses.
  full_last: >-
    with_closing_mark(word.phrase_first,
    last([word.phrase_last] + word.children(appos and not word.child(conj) < child).right_edge))
  name_last: last([word] + word.children(child.in_phrase and not (acl or case)).right_edge)

predicates:
  # A bracket or quotation that opens inside a phrase closes inside it.
  with_closing_mark(start, end): >-
    end.next if end.next.form == ")" and end.previous(word.form == "(") > start
    or end.opening_quote > start and end.closing_quote == end.next
    else end
