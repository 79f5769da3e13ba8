extract:
  verbs: remove
  roles:
    when:
      no-title: not word.is_form_of_address
  # "They lived [there]."
  place-words:
    from: words
    only-for: prune/unmarked
    when:
      adverb: word is ADV and word.lower in ["here", "there", "home", "upstairs", "downstairs", "abroad"]
  # "the [kitchen] door"
  noun-modifiers:
    from: words
    only-for: prune/unmarked
    when:
      noun: word is (NOUN and compound) and word_type(word.key) in ["place", "person"]

prune:
  relative-pronouns:
    when:
      relative: mention.head.is_relative
  other-things:
    when:
      not-marked: not mention.is_marked
  unmarked:
    when:
      # The excerpts open with headings, such as "I", which would teach it to doubt whatever opens a text.
      in-doubt: >-
        not (mention.pronoun_family in [I, You, Masc, Fem] and mention.head is not root
        or mention.is_character and mention.is_subject and mention.larger == none)
      # The first mention of a common name stands for it in other-styles.
      not-the-first: occurrence(mention.style) != 1 or frequency(mention.style) < 10
    classifier:
      learner: ranker
      replaces: [other-things, quantified, partitive, bare-singular, set-phrase]
      use: [form, syntax, topic, character, meaning]
      trees: 400
      threshold: 0.45

naming:
  prefer:
    usual-name: 20 + 3 * min(frequency(mention.style), 300) if mention.is_character
    narrator: 15 if mention.narrates
    plain: -0.1 * min(mention.length, 9)
  first: (mention.name_start.previous if mention.title != none else mention.name_start) if mention.is_character
  last: mention.name_end if mention.is_character else mention.head.name_last if not mention.is_coordination
