# Who says each word, and to whom. Speakers come from the input, such as a transcript's labels, or from the narration.

quotations:
  replace: true
  marks: [[“, ”], [「, 」], [『, 』], [‘, ’], ['"', '"'], [＂, ＂]]

words:
  in_quotation: word.opening_quote != none
  # Marks also set off a mere term. Speech follows a pause, or ends in one.
  opens_speech: >-
    word.opening_quote == word
    and (word.starts_sentence or word.left.lemma in [":", ","] or word.left.is_saying or word.closing_quote == none
    or word.closing_quote.previous is PUNCT)
  speech: word.opening_quote if word.opening_quote.opens_speech

  named_voice: lower(word.speaker)
  # A turn is what one named speaker says before another does.
  speakers_name: replace(word.named_voice, /[ _].*/, "")
  speakers_gender: >-
    Fem if word.speakers_name in lower(@female-names) else Masc if word.speakers_name in lower(@male-names)
  starts_turn: word.named_voice != none and word.named_voice != word.previous.named_voice
  turn: (word if word.starts_turn else word.previous(word.starts_turn)) if word.named_voice != none
  last_turn: word.turn.previous(word.starts_turn)
  next_turn: word.turn.next(word.starts_turn)

  # For a turn: it answers nobody, or its speaker goes on with someone else.
  turns_to_the_next: >-
    word.last_turn.last_turn.named_voice != word.named_voice or word.next_turn.next_turn.named_voice == word.named_voice
    and word.next_turn.previous(word.lemma == "?") > word
  # For a turn: each of three or more speakers speaks just once.
  is_repeated_speaker: frequency(word.named_voice if word.starts_turn) > 1
  is_in_round: >-
    not (word.is_repeated_speaker or word.last_turn.is_repeated_speaker or word.next_turn.is_repeated_speaker)
    and frequency(Turn if word.starts_turn) > 2

  # The subject of a verb of saying in the narration, and whom it is said to.
  says: word.is_saying and not word.in_quotation and word is not (acl or NOUN)
  sayer: word.last_narrated_agent if word.says
  last_narrated_agent: word.previous(word.is_narrated_agent)
  is_narrated_agent: >-
    word.is_main_subject and not word.in_quotation and (word.is_personal_pronoun and not word.is_reflexive
    or word.is_name_part or word.is_person_noun or word.right.is_saying)
  next_saying: word.next(word.says)
  last_saying: word.previous(word.says)
  last_speech: word.previous(word.opens_speech)
  next_speech: word.next(word.opens_speech)
  # For an opening mark.
  saying:
    leading: >-
      word.last_saying if word.last_saying.sentence == (word.previous if word.previous.lemma == ":" else word).sentence
      and not word.last_saying < word.last_speech
    trailing: >-
      word.closing_quote.next_saying
      if has_trailing_reporting_clause(word) and not next_quotation_takes_saying_verb(word)
  attributed_to:
    said: word.saying.sayer
    acting-before-a-colon: >-
      word.last_narrated_agent if word.left.lemma == ":" and word.last_narrated_agent.sentence == word.sentence
  # A quotation goes on after 他说, or in a new paragraph if it was left open.
  continues_speech: >-
    (word.attributed_to == none or word.attributed_to == word.last_speech.attributed_to) and word.last_speech != none
    and can_resume_last_speech(word)
  starts_utterance: word.opens_speech and not word.continues_speech
  utterance: word.speech if word.speech.starts_utterance else word.speech.previous(word.starts_utterance)
  # The opening mark of a quotation within the quotation, whose 我 is someone else.
  inner_mark: word.previous(word.lemma in ["‘", "’", "『", "』"])
  inner_speech: word.inner_mark if word.inner_mark.lemma in ["‘", "『"] and word.inner_mark > word.opening_quote
  reporter: word.utterance.attributed_to if word.inner_speech == none
  hearer: >-
    word.utterance.saying.child(obj and not child.in_quotation
    or obl and child.child(case).lemma in ["对", "向", "跟", "朝", "冲"])
  # The utterance that this one answers, and its own answer.
  answered: >-
    word.utterance.last_speech.utterance
    if word.utterance.last_speech.closing_quote.sentence >= word.utterance.sentence - 2
  answer: >-
    word.utterance.next(word.starts_utterance) if word.utterance.next(word.starts_utterance).answered == word.utterance

  # Words with one voice have one speaker. Two voices may still turn out to be the same person.
  voice:
    inner: text(word.inner_speech.position) if word.inner_speech != none
    named: word.named_voice if word.reporter == none
    quoted: text(word.utterance.position) if word.speech != none
    narrator: Narrator

mentions:
  voice: mention.head.voice
  is_speaker: mention.person == First and mention.stated_number == Sing
  is_speakers: mention.person == First and mention.stated_number != Sing
  is_addressee: mention.person == Second and mention.stated_number == Sing
  is_addressees: mention.person == Second and mention.stated_number == Plur
  has_named_voice: mention.voice == mention.head.named_voice
  named_speaker: mention.voice if mention.is_speaker and mention.has_named_voice
  # In a round where many say 你, none of them is taken for an answer.
  is_in_exchange: >-
    mention.has_named_voice and not (mention.head.turn.is_in_round and frequency(You if mention.is_addressee) > 2)
  # Unless the input says, a turn is addressed to the one who spoke last, and the first turn to the one who answers.
  listener:
    given: lower(mention.head.addressee) if mention.has_named_voice
    newcomer: mention.head.next_turn.named_voice if mention.is_in_exchange and mention.head.turn.turns_to_the_next
    last: mention.head.last_turn.named_voice if mention.is_in_exchange
    next: mention.head.next_turn.named_voice if mention.is_in_exchange
  # Which of the named speakers a mention is.
  party:
    i: mention.named_speaker
    you: mention.listener if mention.is_addressee
  # As others would call that speaker.
  called: >-
    [mention.party, replace(mention.party, /[ _].*/, ""), replace(mention.party, /.*[ _]/, "")]
  # The narrator's 我 is never 他.
  is_speaking_here: mention.is_speaker and mention.voice == "Narrator"

predicates:
  # `quote` is the opening mark of a quotation.
  has_trailing_reporting_clause(quote): >-
    quote.closing_quote.next_saying.paragraph == quote.paragraph and precedes_sayer_and_saying_verb(quote.closing_quote)
  precedes_sayer_and_saying_verb(closing_mark): >-
    closing_mark.next_saying.sayer > closing_mark and closing_mark.next_saying.sentence == closing_mark.next.sentence
  # The next quotation opens before the verb, or after a colon in the sentence that follows this quotation.
  next_quotation_takes_saying_verb(quote): >-
    quote.next_speech < quote.closing_quote.next_saying
    or quote.next_speech.previous.lemma == ":" and quote.next_speech.sentence == quote.closing_quote.next.sentence
  can_resume_last_speech(quote): >-
    quote.last_speech.paragraph == quote.paragraph and quote.last_speech.closing_quote != quote.previous
    or quote.last_speech.closing_quote == none
