# Who says each word.

words:
  # A text without punctuation has no quotation marks, so each قال starts a new voice.
  unmarked_speech: word.previous(VERB and word.key == "قال") if not word.is_punctuated
  voice:
    unmarked: text(word.unmarked_speech.position) if word.unmarked_speech != none and word.speaker == none
  # The verb of saying usually comes first, and may leave its subject unspoken.
  saying_verb: word.opening_quote.previous(VERB and listed(word, @saying-verbs))
  reporter:
    verb-first: word.saying_verb.agent if word.saying_verb.sentence == word.opening_quote.sentence
