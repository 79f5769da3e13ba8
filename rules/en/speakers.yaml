# Who says each word, and to whom.

quotations:
  marks: [['"', '"'], [“, ”], ["``", "''"], ["''", "''"], ["'", "'"], [‘, ’], ["`", "'"]]
  # A mark joined to the word before it can't open, nor one joined only to the word after it close.
  opens: word is PUNCT and (word.space_before or word.previous is PUNCT and not word.next.space_before)
  closes: >-
    (word is PUNCT or word.previous is PUNCT)
    and (not word.space_before or word.next.space_before or word.next == none)

words:
  opens_quotation: word.opening_quote == word

  # The subject of a verb of saying in the narration: "said Nora", "Nora said".
  sayer: >-
    (word.subject otherwise word.child((obj or appos or obl:unmarked) and child > word and word.previous.in_quotation))
    if word.key in @speech-verbs and word is VERB and not word.in_quotation
  # For such a subject: "told Paul", "said to Mary".
  hearer: >-
    word.parent.child((obj or iobj) and child != word and not child.in_quotation or obl
    and child.child(case).lower == "to")
  next_saying: word.next(word.sayer != none)
  last_saying: word.previous(word.sayer != none)
  last_narrated_subject: word.previous(nsubj and not word.in_quotation and word.parent is root)

  # For an opening mark: who is said to speak this very quotation.
  attributed_to:
    just-after: word.closing_quote.next_saying.sayer if word.opens_quotation and has_following_reporting_clause(word)
    same-sentence: word.last_saying.sayer if word.opens_quotation and word.last_saying.sentence == word.sentence
    governing-verb: word.next.ancestor(not ancestor.in_quotation).sayer if word.opens_quotation

  # A turn is what one speaker says before another does. For an opening mark, whether it starts one:
  last_opening: word.previous(word.opens_quotation)
  last_closing: word.last_opening.closing_quote
  changes_speaker:
    first: word.last_opening == none
    new-paragraph: word.last_closing != none and word.last_opening.paragraph < word.paragraph
    not-continued: word.last_opening.paragraph < word.paragraph - 1
    back-to-back: word.last_closing == word.previous
    long-after: word.last_closing != none and word.last_closing.sentence < word.sentence - 3
    other-name: >-
      word.attributed_to is PROPN and word.last_opening.attributed_to != none
      and word.attributed_to.core.lower != word.last_opening.attributed_to.core.lower
  starts_turn: word.opens_quotation and word.changes_speaker
  # Whether a turn answers the one before it.
  follows_on: >-
    word.starts_turn and word.last_opening != none
    and (word.last_opening.paragraph == word.paragraph - 1 or word.last_closing.sentence >= word.sentence - 1)
  turn: (word if word.starts_turn else word.previous(word.starts_turn)) if word.in_quotation
  next_attributed: word if word.attributed_to != none else word.next(word.attributed_to != none)

  reporter:
    replace: true
    attributed: word.turn.next_attributed.attributed_to if word.turn.next_attributed.turn == word.turn
    acting-just-before: >-
      word.turn.last_narrated_subject
      if word.turn.last_narrated_subject.paragraph == word.turn.paragraph
      and word.turn.last_narrated_subject.sentence >= word.turn.sentence - 1

  # In a story, a sentence's given speaker is the speaker of its quotation, not of the "she said" around it.
  starts_speech: word.speaker != word.previous.speaker
  speech_first: word if word.starts_speech else word.previous(word.starts_speech)
  speaker_is_quoted: >-
    word.speaker != none
    and (word.speech_first.in_quotation
    or word.speech_first.next(word.in_quotation) != none
    and word.speech_first.next(word.in_quotation).sentence == word.speech_first.sentence)
  voice:
    replace: true
    given: word.speaker if word.speaker_is_quoted == word.in_quotation
    quoted: text(word.turn.position) if word.in_quotation
    narrator: Narrator

mentions:
  listener: mention.head.addressee if mention.voice == mention.head.speaker
  turn: mention.head.turn
  previous_turn: mention.turn.previous(word.starts_turn) if mention.turn.follows_on
  next_turn: mention.turn.next(word.starts_turn) if mention.turn.next(word.starts_turn).follows_on
  turn_before_last: mention.previous_turn.previous(word.starts_turn) if mention.previous_turn.follows_on
  is_unattributed_speaker: mention.is_speaker and mention.head.speaker == none and mention.head.reporter == none
  # The quotation says whom it is for: "Nora told Paul", or "Paul, you are late".
  has_stated_hearer: >-
    mention.head.reporter.hearer != none or mention.head.previous(vocative).turn == mention.turn
    or mention.head.next(vocative).turn == mention.turn
  narrates: mention.is_speaker and not mention.head.in_quotation
  can_speak: mention.number != Plur and (mention.animacy != Inan or mention.is_name and mention.is_bare)
  # A speaker's label, or a name in the text, in one spelling.
  speaker_letters: replace(lower(mention.named_speaker), /\W|_/, "")
  name_letters: join(mention.name_words, "") if mention.type == PERSON

predicates:
  # Two speakers each say "you", and the input does not give them the same listener.
  are_unrelated_addressees(a, b): >-
    a.is_addressee and b.is_addressee and have_different_speakers(a, b) and not a.listener == b.listener
  have_different_speakers(a, b): >-
    a.voice != b.voice and (a.voice == a.head.speaker or b.voice == b.head.speaker or a.previous_turn == b.turn
    or are_different_names(a.head.reporter, b.head.reporter))
  are_different_names(a, b): a is PROPN and b is PROPN and a.core.lower != b.core.lower
  # For an opening mark: "said Nora" closely follows the quotation, in the same paragraph and with no full stop before.
  has_following_reporting_clause(mark): >-
    is_near_next_sayer(mark.closing_quote) and mark.closing_quote.next_saying.paragraph == mark.paragraph
    and mark.closing_quote.previous.form != "."
  is_near_next_sayer(word): word.next_saying.sayer.position - word.position < 6
