# What a name says about who bears it. Much of it is decided over the whole book, as one sentence often can't tell.

words:
  times_written: frequency(word.form)
  times_a_person: times(word.form, word.ner == PERSON or word.previous.is_form_of_address)
  times_a_surname: times(word.lower, word.previous.lower in @surname-titles and word.next is not PROPN)
  times_before_a_name: times(word.lower, word.next.in_name)
  times_after_a_name: times(word.lower, word.previous.in_name and not word.starts_sentence)
  times_speaking: times(word.form, word.parent.key in @speech-verbs and word is (nsubj or obj))
  times_a_place: times(word.form, word.previous.lower in ["at", "in"] and word.next is not POS)
  # "Hale raised her eyes", where no title tells.
  next_possessive: word.next(word.lower in ["his", "her"] and word.is_possessive)
  own_possessive: >-
    word.next_possessive.lower if word.next_possessive.clause_subject == word and not word.previous.is_form_of_address
  times_her: times(word.form, word.own_possessive == "her")
  times_his: times(word.form, word.own_possessive == "his")
  is_familiar: word.is_given_name or nickname(word.lower) != none
  is_form_of_address: word.is_capitalised and (word.is_title or word.lower in @forms-of-address)
  in_name: >-
    word.is_capitalised and not word.is_form_of_address and word.form not in ["I", "I."]
    and 2 * times(word.form, word is (PROPN or X)) > word.times_written
  # The parser's trees of names are unreliable, so a name is read off the run of capitalised words.
  run_first: word.next.previous(not word.previous.in_name or word.starts_sentence) otherwise word
  run_last: word.previous.next(not word.next.in_name or word.next.starts_sentence) otherwise word.next(not word.in_name).previous
  is_plural_name: 2 * times(word.form, word is NNPS) > word.times_written and word.times_a_surname == 0

mentions:
  name_start: mention.name_word.run_first
  name_word: name_word_for_head(mention.head) if not mention.is_coordination
  name_end: mention.name_word.run_last
  title: >-
    replace(mention.name_start.previous.lower, /\.$/, "")
    if mention.name_start.previous.is_form_of_address
  is_character: has_singular_non_place_name(mention) and (mention.title != none or is_untitled_personal_name(mention))
  full_name: join(between(mention.name_start, mention.name_end).lower, " ") if mention.is_character
  # "Miss Bennet" and "Mrs. Bennet" differ, and so do "Lady Catherine" and "Catherine".
  style: concat(concat(mention.title otherwise "-", " "), mention.full_name)
  # "Mrs. Ruth", for Mrs. Ruth Hale
  starts_a_longer_name: mention.name_start.times_after_a_name == 0 and mention.name_start.times_before_a_name > 0
  is_one_word: mention.name_start == mention.name_end
  family_name: >-
    mention.name_end.lower if mention.is_character
    and (not mention.is_one_word or is_surname_by_title(mention) or is_surname_by_default(mention))
  is_given_name: >-
    is_rarely_titled_as_surname(mention.name_start) and is_distributed_as_given_name(mention.name_start)
    and (mention.title == none or has_title_allowing_given_name(mention))
  own_name: >-
    (nickname(mention.name_start.lower) otherwise mention.name_start.lower)
    if mention.is_character and (not mention.is_one_word or mention.family_name == none)
  # A rank that its bearer is never named without.
  station: mention.title if mention.is_character and mention.title in ["lady", "lord", "king", "queen", "saint", "st"]
  married: (Mrs if mention.title in ["mrs", "madame"] else Miss if mention.title == "miss") if mention.is_character
  character_gender:
    title: Fem if mention.title in @female-nouns or mention.title in ["mrs", "miss", "madame", "mademoiselle"]
    male-title: Masc if mention.title in @male-nouns or mention.title in @male-titles
    her: Fem if mention.name_start.times_her > 3 * mention.name_start.times_his + 2
    his: Masc if mention.name_start.times_his > 3 * mention.name_start.times_her + 2
    given-name: name_gender(mention.own_name)
  gender:
    character: >-
      (Fem if mention.character_gender == "Fem" else Masc if mention.character_gender == "Masc") if mention.is_character
  type:
    character: PERSON if mention.is_character
  stated_gender: >-
    mention.gender if mention.is_character and mention.title != none or mention.is_pronoun and mention.gender != Neut
  # The constraint on first names goes by this, so that nicknames pass.
  first_name: mention.own_name
  is_place_word: mention.source == "place-words"
  # People, places, organisations and vehicles are what LitBank marks.
  is_marked:
    pronoun: mention.is_pronoun and mention.gender != Neut
    name: mention.is_name and mention.type != DATE
    listed: mention.type in [PERSON, LOC, ORG] or mention.head.key in @group-nouns
    tables: mention.likely_type in ["person", "place"] or mention.head.lower in @someone
  may_be_marked: mention.is_nominal and (mention.is_marked or mention.likely_type in ["person?", "place?", "organization"])
  bare_last: mention.last.previous if mention.last is POS else mention.last
  whole_last: mention.bare_last

predicates:
  # How many words of the document have this text and meet a condition.
  times(text, condition): >-
    frequency(text if condition) if condition else frequency(text) - frequency(text if not condition)

  # The head itself, the name after a form of address, or the head's core.
  name_word_for_head(head): >-
    head if head.in_name
    else head.next if head.is_form_of_address and head.next.in_name
    else head.core if head.core.in_name

  # Whether a name is a character's. "The Bennets" and "Netherfield Park" are not.
  has_singular_non_place_name(mention): >-
    mention.name_word != none and not mention.name_end.is_plural_name and mention.name_end.lower not in @place-nouns
  is_untitled_personal_name(mention): >-
    mention.name_start.previous.lower not in ["the", "a", "an"]
    and (is_more_speaker_than_place(mention.name_end) or is_mostly_used_for_person(mention))
  is_more_speaker_than_place(word): word.times_speaking > word.times_a_place
  is_mostly_used_for_person(mention): >-
    (is_mostly_tagged_as_person(mention.name_end) or mention.name_start.is_familiar)
    and is_rarely_locative(mention.name_end)
  is_mostly_tagged_as_person(word): 2 * word.times_a_person > word.times_written
  is_rarely_locative(word): 4 * word.times_a_place < word.times_written

  # Whether a one-word name is a surname: "Mr. Darcy", or "Darcy" where the title, if any, does not decide.
  is_surname_by_title(mention): mention.title in @surname-titles and not mention.starts_a_longer_name
  is_surname_by_default(mention): >-
    mention.title not in @surname-titles and mention.title not in @given-name-titles and not mention.is_given_name

  # Whether a name is a given name.
  is_rarely_titled_as_surname(word): 20 * word.times_a_surname <= word.repeats
  is_distributed_as_given_name(word): word.is_familiar or word.times_after_a_name <= word.times_before_a_name
  # "Miss Jane", "Aunt Polly"
  has_title_allowing_given_name(mention): >-
    mention.title in ["miss", "master", "aunt", "uncle", "cousin", "lady", "lord"]
    and (mention.name_start.is_familiar or mention.name_start.times_before_a_name > 0)

  # For the `long-and-nameless` constraint.
  is_character_and_long_unnamed_chain(named, unnamed): >-
    named.entity.is_character and unnamed.entity.size > 60 and not unnamed.entity.narrates
    and not unnamed.entity.is_character
