# Which stretches of text are mentions. With a tree they are ud's phrases; without one they are runs of words.

extract:
  coordinations:
    when:
      tree: word.has_tree
  noun-phrases:
    when:
      tree: word.has_tree
  pronouns:
    when:
      pronoun: word.is_personal_pronoun or word.has_tree and word.is_relative
  flat-phrases:
    from: words
    when:
      no-tree: not word.has_tree
      noun: word.is_noun and not word.continues_name and not (word.is_proper and word.follows_title)
      refers: not word.is_idle
    first: word.phrase_start
    last: word.phrase_end
  flat-coordinations:
    from: words
    when:
      no-tree: not word.has_tree
      noun: word.is_noun and not word.continues_name and not word.is_idle
      conjunction: >-
        word.phrase_end.next is CCONJ and word.phrase_end.next.letters == "و" and word.conjunct.is_noun
        and word.conjunct.sentence == word.sentence
      alike: >-
        word.grammatical_case agrees with word.conjunct.grammatical_case
        and (word.is_definite and word.conjunct.is_definite or not word.is_definite and not word.conjunct.is_definite)
    first: word.phrase_start
    last: word.conjunct.phrase_end
  # "الذين آمنوا", "من يقول": without a tree the clause has no known end, so the pronoun stands for it.
  free-relatives:
    from: words
    when:
      no-tree: not word.has_tree
      pronoun: >-
        word.is_relative or word is PART and word.key == "من" or word.is_demonstrative
        and not word.next_nominal.has_article
      no-noun: not word.modifies_phrase

prune:
  reflexive-clitic: remove
  # ضمير الشأن: "أكد أنه يجب", "أنه من المتوقع".
  empty-pronoun:
    when:
      after-inna: mention.agreement == MascSing and mention.person == Third and mention.head.previous.is_inna
      impersonal: mention.head.introduces_impersonal_clause
  # "المشتبه به" is one noun.
  part-of-a-participle:
    when:
      after-preposition: mention.is_pronoun and mention.head.previous is ADP
      participle: >-
        mention.head.previous.previous.key in ["مشتبه", "محكوم", "مجني", "مدعي"]
        and mention.head.previous.previous is NOUN
  inside-a-name:
    when:
      name: mention.head.parent.titled_name == mention.head or mention.head.is_part_of_name
      alone: not mention.is_coordination

naming:
  last: mention.head.name_last if mention.has_tree and not mention.is_coordination

words:
  heads_phrase: >-
    word.has_nominal_category and word is not (flat or fixed or goeswith or compound)
    and not (word is det and not word.is_attached) and not word.is_idle
  has_nominal_category: >-
    word.is_noun or word is PRON or word.is_demonstrative
    or word is DET and word.is_quantifier and word.genitive != none
  in_phrase:
    name: word.parent.titled_name == word
    attached: word.is_attached and word.previous == word.parent
  # Only a determiner or a number stands before its noun. Anything else there belongs to a clause that has no copula.
  stands_before_phrase: word < word.parent and word is not (det or nummod or compound or X or PROPN and not obl)
  is_part_of_name: >-
    word.parent.is_proper and (word.continues_name and word.parent < word or word.next.continues_name
    and word.parent > word)
  # Nouns that refer to nothing.
  is_idle:
    function: word is NOUN and listed(word, @function-nouns) and not word.has_article and not word.has_nunation
    set-phrase: word is NOUN and listed(word, @set-phrase-nouns) and word.before_phrase is ADP and word.has_tree
    impersonal: listed(word, @impersonal-adjectives) and word.has_article and word.before_phrase.letters == "من"
    self: word.is_self
    preposition: word has child(fixed) and not word.is_proper

  introduces_impersonal_clause:
    verb: listed(word.next(not (PART or AUX)), @impersonal-verbs)
    adjective: >-
      word.next(not (PART or AUX)).letters == "من"
      and listed(word.next(not (PART or AUX or ADP or DET)), @impersonal-adjectives)
    existence: >-
      word.next(not (PART or AUX or VERB)).letters in ["هناك", "ثمه"]
      or word.next(not PART).letters in ["يوجد", "توجد", "بد"]

  # Without a tree, a phrase runs on through its idafa, its adjectives and a name after a title.
  continues_phrase: not word.starts_sentence and word.is_bound_to_previous_word
  is_bound_to_previous_word:
    article-of-modifier: word.is_article and word.next.follows_noun
    after-article: word.previous.is_article
    modifier: word.follows_noun
    demonstrative-in-idafa: word.is_demonstrative and word.previous.is_construct and word.previous.genitive == word.next
    after-demonstrative: word.previous.is_demonstrative and word.has_article
  follows_noun:
    genitive: word.before_phrase.is_construct and word.before_phrase.genitive == word
    # An indefinite adjective after a definite noun is its predicate.
    adjective: >-
      word is ADJ and (word.before_phrase.is_noun or word.before_phrase is ADJ or word.before_phrase.is_possessive)
      and (word.has_article or not word.before_phrase.is_determined)
    name: word.continues_name
    after-title: >-
      word.is_proper and not word.is_place and word.grammatical_case agrees with word.title.grammatical_case
      and word.title.is_person_noun and word.title.is_definite and word.title.sentence == word.sentence
  title: >-
    word.previous(word is not ADJ and not word.is_article and not (word.before_phrase.is_construct
    and word.before_phrase.genitive == word))
  phrase_start: >-
    word.before_phrase if word.has_article and word.before_phrase.is_demonstrative
    else word.previous if word.previous.is_article or word.is_counted
  phrase_end: word.next(not word.next.continues_phrase) if word.next.continues_phrase else word
  conjunct: word.phrase_end.next.next_nominal
  modifies_phrase: >-
    word.is_relative and word.letters matches /^ال/ and not word.starts_sentence and word.previous.is_definite
    and follows_possible_antecedent(word)

predicates:
  # The relative pronoun follows the end of a noun phrase, and is plural only if that word is.
  follows_possible_antecedent(relative): >-
    can_end_noun_phrase(relative.previous) and (relative.previous.own_number == Plur or relative.own_number != Plur)
  can_end_noun_phrase(w): w.is_noun or w is ADJ or w.is_possessive
