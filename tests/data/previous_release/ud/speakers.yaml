# Who says each word.

quotations:
  marks: [['"', '"'], [“, ”], [„, “], [„, ”], [”, ”], [«, »], [», «], [「, 」], [『, 』], ["``", "''"]]

words:
  in_quotation: word.opening_quote != none
  # Words with one voice have one speaker. Two voices may still turn out to be the same person.
  voice:
    given: word.speaker
    quoted: text(word.opening_quote.position) if word.in_quotation
    after-a-dash: text(word.dash_of_turn.position) if word.dash_of_turn != none
    narrator: Narrator
  # Many languages start each turn of a dialogue with a dash. Without paragraphs, a turn is one sentence.
  is_turn_dash: word.starts_sentence and word.form in ["—", "–", "-"]
  dash_of_turn: >-
    word.previous(word.is_turn_dash)
    if word.previous(word.is_turn_dash).sentence == word.sentence
    or word.paragraph > 0 and word.previous(word.is_turn_dash).paragraph == word.paragraph
  # The subject of the verb that reports a quotation. Treebanks hang either clause from the other.
  reporter:
    above: word.ancestor(not ancestor.in_quotation).child(nsubj) if word.in_quotation
    below: word.ancestor(root).child(parataxis and not child.in_quotation).child(nsubj) if word.in_quotation

mentions:
  voice: mention.head.voice
  is_speaker: mention.is_pronoun and mention.person == First and mention.number != Plur
  is_speakers: mention.is_pronoun and mention.person == First and mention.number == Plur
  is_addressee: mention.is_pronoun and mention.person == Second
  # Who "I" is, where the input names its speakers.
  named_speaker: mention.voice if mention.is_speaker and mention.voice == mention.head.speaker
