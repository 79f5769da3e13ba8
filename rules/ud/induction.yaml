# What `corefsieve induce` builds rules from. A pack that extends this one can add, change or remove any entry.
# Nothing here runs during resolution.

# An atom is a condition, a text or a number. Induction tests a text against the values that it has in the corpus, and a
# number against small integers. The atom's name becomes part of the name of each condition that uses it.
atoms:
  word:
    tag: word.upos
    fine-tag: word.xpos
    relation: word.rel
    lemma: word.key
    ending: word.ending
    verb-form: word.feats.VerbForm
    person: word.feats.Person
    pronoun-type: word.feats.PronType
    capitalised: word.is_upper_case
    parent-tag: word.parent.upos
    parent-relation: word.parent.rel
    with-subject: word has child(nsubj or expl)
    with-determiner: word has child(det)
    with-adposition: word has child(case)
    repeated: frequency(word.key) > 1

  # In a rule about two mentions, each of these is tried on the anaphor and on the candidate.
  mention:
    pronoun: mention.is_pronoun
    name: mention.is_name
    common-noun: mention.is_common
    nominal: mention.is_nominal
    coordination: mention.is_coordination
    first-conjunct: mention.larger != none
    indefinite: mention.is_indefinite
    definite: mention.is_marked_definite
    demonstrative: mention.is_pointed_at
    quantified: mention.is_quantified
    subject: mention.is_subject
    object: mention.is_object
    predicate: mention.is_predicate
    possessive: mention.head.is_possessive
    reflexive: mention.head.is_reflexive
    relative: mention.head.is_relative
    capitalised: mention.head.is_upper_case
    modified: mention.modifiers != none
    with-clause: mention.head has child(acl)
    quoted: mention.head.in_quotation
    tag: mention.head.upos
    fine-tag: mention.head.xpos
    relation: mention.head.rel
    lemma: mention.head.key
    pronoun-form: mention.pronoun_form
    ending: mention.head.ending
    determiner: mention.head.child(det).key
    adposition: mention.head.child(case).key
    case: mention.head.feats.Case
    pronoun-type: mention.head.feats.PronType
    person: mention.person
    number: mention.number
    gender: mention.gender
    type: mention.type
    source: mention.source
    parent-tag: mention.head.parent.upos
    parent-relation: mention.head.parent.rel
    length: mention.length
    head-frequency: frequency(mention.heads)

  # Only for rules about one mention.
  context:
    governor: mention.head.parent.key
    previous-word: mention.first.previous.lower
    next-word: mention.last.next.lower
    previous-tag: mention.first.previous.upos
    next-tag: mention.last.next.upos
    governor-has-clause: mention.head.parent has child(ccomp or csubj or xcomp)

  pair:
    distance: distance(anaphor, candidate)
    mentions-apart: anaphor.position - candidate.position
    same-head: anaphor.heads == candidate.heads
    same-head-form: anaphor.head.lower == candidate.head.lower
    same-text: anaphor.string == candidate.string
    same-number: anaphor.number agrees with candidate.number
    same-gender: anaphor.gender agrees with candidate.gender
    same-person: anaphor.person == candidate.person
    same-type: anaphor.type == candidate.type
    same-voice: anaphor.voice == candidate.voice
    same-relation: anaphor.head.rel == candidate.head.rel
    same-paragraph: anaphor.head.paragraph == candidate.head.paragraph
    same-clause: anaphor.head.clause == candidate.head.clause
    own-subject: anaphor.head.binder == candidate.head
    no-new-words: anaphor.content_words subset of candidate.content_words
    no-lost-words: candidate.content_words subset of anaphor.content_words
    shared-modifier: anaphor.modifiers overlaps candidate.modifiers
    compatible-modifiers: anaphor.modifiers agrees with candidate.modifiers
    shared-name: anaphor.name_words overlaps candidate.name_words

# `start` and `end` are the mention's edges as the scheme and the earlier edge rules leave them.
edges:
  first:
    moves:
      add-previous-word: start.previous
      skip-first-word: start.next
      skip-first-dependent: dependent_over(mention, start).rightmost.next(not PUNCT)
      add-previous-dependent: dependent_over(mention, start.previous(not PUNCT)).left_edge
      start-at-head: mention.head
      start-at-adposition: mention.head.child(case).left_edge
      start-at-determiner: mention.head.child(det).left_edge
      start-at-subtree: mention.head.left_edge
      start-at-governor: mention.head.parent
      start-at-governors-phrase: mention.head.parent.phrase_first
    atoms:
      first-word: start.lower
      first-tag: start.upos
      first-relation: start.rel
      first-dependent: dependent_over(mention, start).rel
      first-joined: not start.space_before
      previous-word: start.previous.lower
      previous-tag: start.previous.upos
      previous-relation: start.previous.rel
      previous-dependent: dependent_over(mention, start.previous(not PUNCT)).rel
      previous-attached: start.previous.parent == mention.head
      next-word: end.next.lower
      last-word: end.lower
  last:
    moves:
      add-next-word: end.next
      skip-last-word: end.previous
      skip-last-dependent: dependent_over(mention, end).leftmost.previous(not PUNCT)
      add-next-dependent: dependent_over(mention, end.next(not PUNCT)).right_edge
      end-at-head: mention.head
      end-at-name: mention.head.name_last
      end-at-phrase: mention.last
      end-at-subtree: mention.head.right_edge
      end-at-governor: mention.head.parent
      end-before-clause: mention.head.next(word.starts_adnominal_clause).previous(not PUNCT)
      end-before-punctuation: mention.head.next(PUNCT).previous
    atoms:
      last-word: end.lower
      last-tag: end.upos
      last-relation: end.rel
      last-dependent: dependent_over(mention, end).rel
      last-adposition: dependent_over(mention, end).child(case).lower
      last-set-off: dependent_over(mention, end).is_set_off_by_punctuation
      clause-inside: mention.head.next(word.starts_adnominal_clause) <= end
      punctuation-inside: mention.head.next(PUNCT) <= end
      next-word: end.next.lower
      next-tag: end.next.upos
      next-relation: end.next.rel
      next-joined: not end.next.space_before
      next-dependent: dependent_over(mention, end.next(not PUNCT)).rel
      next-attached: dominates(mention.head, end.next)
      previous-word: start.previous.lower
      first-word: start.lower

# The spans that a new extraction rule can give to a word.
extraction:
  phrases: {first: word.phrase_first, last: word.phrase_last}
  words: {}

# Each is a sieve without rules. `match` is the condition that each of its induced rules starts with.
links:
  same-head-again:
    anaphors: anaphor.is_first
    search: {limit: 4}
    match: {same-head: anaphor.heads == candidate.heads}
    when: &apart
      not-nested: not nested(anaphor, candidate)
  same-lemma-again:
    anaphors: anaphor.is_first
    search: {limit: 3}
    match: {same-lemma: anaphor.head.key == candidate.head.key}
    when: *apart
  same-stem-again:
    anaphors: anaphor.is_first and anaphor.is_nominal
    search: {limit: 3}
    match: {same-stem: anaphor.head.stem == candidate.head.stem}
    when: *apart
  # The head of a compound, in a language that puts it last.
  same-ending-again:
    anaphors: anaphor.is_first and anaphor.is_nominal
    search: {limit: 3}
    match: {same-ending: anaphor.head.lemma_ending == candidate.head.lemma_ending}
    when: *apart
  head-as-modifier:
    anaphors: anaphor.is_first and anaphor.is_nominal
    search: {limit: 3}
    match: {head-in-candidate: anaphor.heads in candidate.content_words}
    when: *apart
  same-small-word:
    before: pronouns
    anaphors: anaphor.is_first
    search: {limit: 3}
    match: {same-form: anaphor.pronoun_form == candidate.pronoun_form}
  governing-phrase:
    before: pronouns
    anaphors: anaphor.is_first
    search: {sentences: 0, direction: both}
    match: {its-governor: anaphor.head.parent == candidate.head}
  clause-subject:
    before: pronouns
    anaphors: anaphor.is_first
    search: {sentences: 0, direction: both}
    match: {its-subject: anaphor.head.subject_or_binder == candidate.head}
  nearby-pronouns:
    before: pronouns
    anaphors: anaphor.is_first and not anaphor.is_nominal
    search: {sentences: 2, limit: 12}
    when: *apart
  distant-pronouns:
    anaphors: anaphor.is_first and not anaphor.is_nominal
    search: {sentences: 8, limit: 20}
    when: *apart
  nearby-nominals:
    anaphors: anaphor.is_first and anaphor.is_nominal
    search: {sentences: 2, limit: 12}
    when: *apart
  names-described:
    anaphors: anaphor.is_first and anaphor.is_common
    candidates: candidate.is_name
    search: {sentences: 5, limit: 4}
    when: *apart

# The condition that each induced constraint starts with. It tests entities, so the constraint needs no search.
constraints:
  first-mention: anaphor.is_first

# For each attribute, the keys under which its values are collected from the other mentions of a key's chains.
attributes:
  gender: &keys
    pronouns: mention.pronoun_form
    nouns: mention.heads
  number: *keys
  animacy: *keys

# What `corefsieve fit` trains beside the readable rules. It keeps each only where it gains on held-out documents.
classifiers:
  first-word:
    choose:
      first:
        among: mention.possible_starts
        classifier: {learner: ranker, use: [basic-span, basic-edge], trees: 60, depth: 4, learning-rate: 0.2}
  last-word:
    choose:
      last:
        among: mention.possible_ends
        classifier: {learner: ranker, use: [basic-span, basic-edge], trees: 60, depth: 4, learning-rate: 0.2}
  pruning:
    prune:
      unlikely-mentions:
        when:
          drafted: mention.draft_size > 1
        classifier: {learner: ranker, use: [basic-form, basic-context], threshold: 0.2, trees: 60, depth: 4}
  nominals:
    sieves:
      fitted-nominals:
        before: reflexives
        anaphors: anaphor.is_nominal
        when: *apart
        rules:
          same-head:
            search: {limit: 5}
            when:
              same-head: anaphor.heads == candidate.heads
          drafted:
            search: {limit: 3}
            when:
              drafted: anaphor.draft_first == candidate.draft_first
          shared-name:
            search: {limit: 3}
            when:
              shared-word: anaphor.name_words overlaps candidate.name_words
        classifier:
          learner: ranker
          replaces: [exact-string, repeats, strict-head, proper-head]
          use: [basic-form, basic-distance, basic-wording]
          threshold: 0.3
          trees: 100
          depth: 4
          smoothing: 20
  pronouns:
    sieves:
      fitted-pronouns:
        before: cataphora
        anaphors: >-
          (anaphor.is_first or anaphor.entity.is_speaker and not anaphor.entity.is_nominal)
          and anaphor.person == Third and not anaphor.is_nominal
        candidates: candidate.person == Third
        search: {sentences: 4, limit: 25}
        when: *apart
        classifier:
          learner: ranker
          replaces: [pronouns]
          use: [basic-form, basic-distance, basic-binding]
          threshold: 0.2
          trees: 80
          depth: 4
          smoothing: 20

# What the entries above use. A definition is copied into a pack's induced rules if they need it and the pack has none of
# that name. None of them assumes a word order, articles, or spaces around clitics.
definitions:
  words:
    stem: replace(word.key, /(?<=.{4}).+/, "") if length(word.key) > 2
    ending: replace(word.lower, /.+(?=.{2}$)/, "") if word.lower != word.key
    lemma_ending: replace(word.key, /.+(?=.{4}$)/, "") if length(word.key) > 3
    subject_or_binder: word.subject otherwise word.binder
    starts_adnominal_clause: word.ancestor(acl).left_edge == word or word is acl and word.left_edge == word
    is_set_off_by_punctuation: word.left_edge.previous is PUNCT
  mentions:
    pronoun_form: mention.head.lower if not mention.is_nominal
    possible_starts: >-
      [mention.head, mention.first, mention.first.previous, mention.first.next, mention.head.leftmost]
      + mention.head.children(child < mention.head).left_edge
    possible_ends: >-
      [mention.head, mention.last, mention.last.next, mention.head.full_last.next, mention.head.rightmost]
      + mention.head.children(child > mention.head).right_edge
  predicates:
    # The dependent of the mention's head that the word belongs to.
    dependent_over(mention, word): mention.head.child(dominates(child, word))
  features:
    basic-context:
      lemma: mention.head.key
      governor: mention.head.parent.key
      governor-tag: mention.head.parent.upos
      next-tag: mention.last.next.upos
      previous-tag: mention.first.previous.upos
      drafted-by: mention.draft_rule
      drafted-first: mention.draft_first == mention
      same-strings: frequency(mention.string)

    # For learned edges: of the mention, and of each word that may be its edge.
    basic-span:
      tag: mention.head.upos
      relation: mention.head.rel
      words: mention.length
      coordination: mention.is_coordination
      first-conjunct: mention.larger != none
      predicate: mention.is_predicate
      previous-word: mention.first.previous.lower

    basic-edge:
      offset: word.position - mention.head.position
      from-first: word.position - mention.first.position
      from-last: word.position - mention.last.position
      from-apposition: word.position - mention.head.full_last.position
      subtree-edge: word == mention.head.left_edge or word == mention.head.right_edge
      in-subtree: dominates(mention.head, word)
      edge-word: word.lower
      edge-tag: word.upos
      edge-relation: word.rel
      edge-joined: not word.space_before
      word-before: word.previous.lower
      word-after: word.next.lower
      tag-before: word.previous.upos
      tag-after: word.next.upos
      dependent: dependent_over(mention, word).rel
      dependent-before: dependent_over(mention, word.previous(not PUNCT)).rel
      dependent-after: dependent_over(mention, word.next(not PUNCT)).rel
      dependent-set-off: dependent_over(mention, word).is_set_off_by_punctuation
