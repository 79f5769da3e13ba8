# Resolved text. `anaphor` is the mention to replace, and `candidate` the one that names its entity.

spelling:
  when:
    stands-alone: remove
    # "They are" can't become "the board are".
    verb-agrees: >-
      anaphor.number == candidate.number or anaphor.head is not nsubj
      or not shows_number(anaphor.head.parent) and anaphor.head.parent has no child((aux or cop) and shows_number(child))
    # "My car" is someone else's car in someone else's mouth.
    same-voice: >-
      anaphor.voice == candidate.voice or candidate.given_entity_name != none
      or candidate has no word(word.lower in @first-person or word.lower in @second-person)
    # "Every child lost his hat" is no one child's.
    not-quantified: candidate.determiner not in ["each", "every", "any", "no", "either", "neither"]
    # "Few drivers" and "how many drivers" name no drivers.
    not-counted-down: candidate.first.lower not in ["few", "fewer", "how", "most"]
    # "his or her"
    not-half-of-a-pair: not anaphor.head.is_in_pronoun_pair
    # The film "Her"
    not-a-title: not (anaphor.head.opening_quote == anaphor.head.previous and anaphor.head.closing_quote == anaphor.head.next)
    # "isn't it?"
    no-tag-question: not (anaphor.head.next.form == "?" and anaphor.head.previous.lower in ["n't", "n’t"])
    short-name: >-
      candidate.given_entity_name != none or candidate.head.name_last.position - candidate.first.position < 15

  suffix:
    plural: >-
      "'" if anaphor.head.shows_possession and candidate.given_entity_name == none
      and candidate.head.name_last.is_plural and candidate.head.name_last.lower matches /s$/
    shouted: >-
      "'S" if anaphor.head.shows_possession and anaphor.head.form matches /^[A-Z]+$/
    other: >-
      "'s" if anaphor.head.shows_possession

  # "He's late". Before another participle, 's may be "is" or "has", and stays as it is.
  next-word:
    has: >-
      " has" if anaphor.clitic == "s" and anaphor.head.next.next.lower in ["been", "got", "had"]
    is: >-
      " is" if anaphor.clitic == "s" and anaphor.head.next.parent is not (VBN or VBD or VerbForm=Part and Tense=Past)
      and anaphor.head.next.next is not (VBN or VBD)
    are: >-
      " are" if anaphor.clitic == "re"
    have: >-
      " have" if anaphor.clitic == "ve"
    will: >-
      " will" if anaphor.clitic == "ll"
    had: >-
      " had" if anaphor.clitic == "d" and (anaphor.head.next.next.lower == "better"
      or anaphor.head.next.parent is (VBN or VBD) and anaphor.head.next.next.lower != "have")
    would: >-
      " would" if anaphor.clitic == "d"

  # The first word of a name, when the name stands somewhere else.
  first-word:
    known-by-now: >-
      "the" if word.lower in ["a", "an", "some"] and word is det or word.lower in ["only", "just"] and word.next is NUM
    vague-quantity: >-
      "the" if word.lower in ["several", "many"] and word.parent is NOUN and word < word.parent
    counted: >-
      concat("the ", word.lower) if word.parent is NOUN and word < word.parent and word is nummod
    no-longer-first: >-
      word.lower if is_capitalised_by_position(word)
      and (word is (DET or PRON or NUM) or word.ner == none and word.parent is not PROPN and not word.is_bare_role)

words:
  # "Customer shall pay"
  is_bare_role: word is (NN and nsubj) and word_type(word.key) == "person"
  shows_possession: >-
    word.lower in ["his", "its", "their", "hers", "theirs"] or word.lower == "her" and word is (nmod:poss or PRP$)

mentions:
  clitic: >-
    replace(mention.head.next.lower, /^['’]/, "")
    if mention.head.next.form matches /^['’]\w/ and not mention.head.next.space_before

predicates:
  shows_number(verb): verb is (VBP or VBZ or Tense=Pres and VerbForm=Fin) or verb.lower in ["was", "were"]

  # Its capital is due to the start of a sentence, or to the punctuation before it.
  is_capitalised_by_position(word): >-
    word.form matches /^[A-Z][a-z]*$/ and word.form != "I" and word is not PROPN
    and (word.starts_sentence or word.previous is PUNCT)
