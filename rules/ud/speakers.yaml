# Who says each word.

quotations:
  marks: [['"', '"'], [“, ”], [„, “], [„, ”], [«, »], [», «], [「, 」], [『, 』], ["``", "''"]]

words:
  in_quotation: word.opening_quote != none
  # Words with one voice have one speaker. Two voices may still turn out to be the same person.
  voice:
    given: word.speaker
    quoted: text(word.opening_quote.position) if word.in_quotation
    narrator: Narrator
  # The subject of the verb that reports a quotation.
  reporter: word.ancestor(not ancestor.in_quotation).child(nsubj) if word.in_quotation

mentions:
  voice: mention.head.voice
  is_speaker: mention.is_pronoun and mention.person == First and mention.number != Plur
  is_speakers: mention.is_pronoun and mention.person == First and mention.number == Plur
  is_addressee: mention.is_pronoun and mention.person == Second
  # Who "I" is, where the input names its speakers.
  named_speaker: mention.voice if mention.is_speaker and mention.voice == mention.head.speaker
