# English mentions. The rules of the ud pack apply too, with the changes made here.

extract:
  pronouns:
    when:
      pronoun: word is PRON and word.previous.lower not in ["each", "one"]
  # "the [Google] headquarters"
  name-modifiers:
    from: words
    when:
      name: word is (PROPN and compound) and not word.is_title and word.key not in @calendar-names
      no-hyphen: word.next.form != "-"
      stands-apart: >-
        word.parent is not PROPN or word.parent.is_title or word.parent.is_person_noun
        or word.is_acronym or word has child(flat or compound) or word.lower in @place-names
    first: word.phrase_first
    last: word.phrase_last
    examples:
      - "They toured the [Google] headquarters."
  # "[biologist] Nina Holt"
  roles:
    from: words
    when:
      before-a-name: word is (nmod:desc or compound and NOUN) and word.parent is PROPN and word.is_person_noun
    first: word.phrase_first
    examples:
      - "They met [biologist] Nina Holt."
  named-entities:
    from: entities
    when:
      not-a-number: mention.label not in [PERCENT, MONEY, QUANTITY, CARDINAL, ORDINAL]
      missed-by-the-tree: mention.head is PROPN and not mention.head.heads_phrase and mention.head is not flat
      several-words: mention.length > 1
  # "They [visited] Rome. This visit ..."
  verbs:
    from: words
    when:
      verb: word is (VERB and not (amod or compound or case))
      noun-follows: word.event == word.next(NOUN and word.previous.lower in ["this", "that"]).event
    examples:
      - "They [visited] Rome. This visit was short."

  # Only a classifier can tell which of these refer.
  clauses:
    from: words
    only-for: ranked-pronouns
    when:
      verb: word is (VERB and not (amod or compound or case) or cop)
      pointed-at: >-
        word.next(word.is_demonstrative) != none and word.next(word.is_demonstrative).sentence <= word.sentence + 1
  parts-of-names:
    from: words
    only-for: ranked-nominals
    when:
      name: word is (PROPN and compound) and not word.is_title
      stands-alone-elsewhere: word.repeats > frequency(word.key if word is compound)
    first: word.phrase_first
    last: word.phrase_last

prune:
  # The schemes decide about these.
  appositives: remove
  predicates: remove
  relative-pronouns: remove
  reflexives: remove
  empty-it:
    when:
      empty: mention.is_empty_it
    examples:
      - "[It] is raining."
  quantified:
    when:
      quantifier: mention.determiner in ["no", "neither", "which", "what", "whatever"] or mention.head.lower in @nothing
    examples:
      - "[No train] stops here."
  partitive:
    when:
      part-word: mention.head.key in @partitives and mention.complement.child(case).lower == "of"
      indefinite?: not mention.is_definite
    examples:
      - "He drank [a lot of tea]."
  bare-singular:
    when:
      common-noun: mention.is_common and mention.source != "roles"
      singular?: mention.number == Sing
      bare?: mention.is_bare
      not-a-time?: mention.head.lemma not in @time-words
      not-a-person?: mention.type != PERSON
      no-argument?: not (mention.is_subject or mention.is_object or mention.head is (vocative or appos or root))
      once?: frequency(mention.heads) < 2
    examples:
      - "They went by [train]."
  asks-or-denies:
    when:
      kind: mention.head is PRON and mention.head.lower in @question-words and not mention.head.is_relative
    examples:
      - "[Who] called?"
  set-phrase:
    when:
      listed: mention.length < 4 and concat(concat(mention.head.child(case).lower, " "), mention.string) in @set-phrases
    examples:
      - "In [fact], she stayed."
  exclamation:
    when:
      oh-my: mention.head.lower == "my" and mention.head.next.lower in ["god", "gosh", "goodness"]
    examples:
      - "Oh [my] god, look."
  # The department, and the "her" of "(she/her)".
  mentioned-pronoun:
    when:
      pronoun: mention.head is PRON and mention.length == 1
      not-used: >-
        mention.head.form == "IT" and not mention.head.previous.is_all_capitals and not mention.head.next.is_all_capitals
        or mention.head.next.form == ")" and mention.head.previous.form == "/"
    examples:
      - "Ask [IT] for a laptop."
  part-of-a-date:
    when:
      date-in-date: mention.is_date and mention.head.parent.mention.is_date and mention.head.key in @calendar-names
    examples:
      - "She left on Monday, [July 4]."

naming:
  prefer:
    # A headline leaves out articles.
    no-article: -3 if mention.is_common and mention.is_bare and mention.number == Sing and mention.sentence == 0

words:
  heads_phrase:
    replace: true
    noun: >-
      word is ((NOUN or PROPN or PRON) and not (flat or fixed or goeswith or compound or nmod:desc or amod
      or discourse))
      and not word.extends_pronoun and word has no child(fixed)
    used-as-a-noun: >-
      word is ((NUM or X or SYM or DET or ADJ) and (nsubj or obj or obl or nmod or appos or iobj) or NUM and root)
      and not word.extends_pronoun
  # "you guys", "we all"
  extends_pronoun: >-
    word.lower in ["guys", "all", "both", "two"] and word.previous.is_personal_pronoun and word.parent == word.previous

  in_phrase:
    replace: true
    before-the-head: >-
      word < word.parent and word is (det or amod or nummod or compound or nmod:poss or nmod:desc)
      and not (word is PRP$ and word.next.lower in ["a", "an", "the"])
    after-the-head: >-
      word.follows_its_noun
      and (word is (det or amod or nummod or compound or flat or fixed or goeswith or acl or case)
      or word.is_postmodifier)
    close-apposition: word is appos and word.parent is NOUN and word.mark_before not in [",", "(", ":", "—", "–"]
    after-a-pronoun: word.extends_pronoun and word.previous.lower != "it"
  # What comes after a second conjunct belongs to the whole coordination.
  follows_its_noun: word > word.parent and not word.parent.is_personal_pronoun and not word.parent.child(conj) < word
  # Parsers are too ready to hang a prepositional phrase from a bare name.
  is_postmodifier: >-
    word is nmod and (word.parent is not PROPN or word.parent.ner == none or can_postmodify_named_entity(word))
  # Not a list after a colon, a citation's year or an address.
  is_apposition: >-
    word is (appos and not NUM) and word.follows_its_noun and word.mark_before not in [":", ";"]
    and not (word is PROPN and word.parent is PROPN and (word.ner == GPE or word.lower in @place-names))
  mark_before: word.leftmost(not PUNCT).previous.form

  left_edge: word.leftmost(not PUNCT or word.form in @opening-brackets or word.opening_quote == word)
  right_edge: word.rightmost(not PUNCT or word.form in @closing-brackets or word.closing_quote == word)
  phrase_last: closed(word.phrase_first, last([word] + word.children(child.in_phrase).right_edge))
  full_last: closed(word.phrase_first, last([word.phrase_last] + word.children(child.is_apposition).right_edge))
  name_last: closed(word.phrase_first, last([word] + word.children(child.in_phrase and not (acl or case)).right_edge))

predicates:
  # A bracket or quotation that opens inside a phrase closes inside it.
  closed(first, last): >-
    last.next if precedes_own_closing_bracket(first, last)
    else last.closing_quote if precedes_own_closing_quote(first, last)
    else last
  precedes_own_closing_bracket(first, last): >-
    last.next.form in @closing-brackets and last.previous(word.form in @opening-brackets) > first
  # One word, such as a comma, may come before the mark.
  precedes_own_closing_quote(first, last): >-
    last.opening_quote > first and last.closing_quote.position - last.position < 3

  # The modifier is inside the named entity, or the name has a determiner, takes "of", or is a month or a day.
  can_postmodify_named_entity(word): >-
    word.ner_last == word.parent.ner_last or word.parent has child(det) or word.child(case).lower == "of"
    or word.parent.key in @calendar-names
