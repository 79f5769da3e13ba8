# What English adds to the attributes of the ud pack. Word lists are matched against `lower`, the form in lower case,
# or `key`, the lemma in lower case. Where an attribute has cases, the first with a value counts.

words:
  is_personal_pronoun: word is (PRON or DET) and word.lower in @personal-pronouns
  is_possessive: word is nmod:poss
  is_reflexive: word is PRON and word.lower matches /sel(f|ves)$/
  is_relative: >-
    word is (PRON and not DT) and word.lower in ["who", "whom", "whose", "which", "that"] and word has ancestor(acl)
  is_demonstrative: >-
    word is ((PRON or DET) and not (WDT or PronType=Rel)) and word.lower in ["this", "that", "these", "those"]
  is_plural: word is (Number=Plur or Number=Ptan or NNS or NNPS)
  core: last(word.children(flat and (PROPN or X))) otherwise word
  is_title: word.lower in @titles
  is_given_name: word.lower in @female-names or word.lower in @male-names
  is_person_noun:
    listed: word.key in @person-nouns or word.key in @male-nouns or word.key in @female-nouns
    suffix: word is NOUN and word.key matches /..(ist|ician|arian|man|person|ee)$/ and word.key not in @not-persons
  is_acronym: word is (PROPN or NOUN) and word.form matches /^([A-Z]\.?){2,}$/
  is_capitalised: word.form matches /^[A-Z]/
  is_content: word is (NOUN or PROPN or ADJ or NUM or X or VERB and amod) and word.lower not in @empty-modifiers

  # The first word of a name that is no title.
  given_name: ([word] + word.children(flat or compound)).word(PROPN and not word.is_title)
  # What a verb shares with its noun: "announce" and "announcement", "create" and "creation".
  event: replace(word.key, /(e?ment|ation|ate|ion|ing|al|e)$/, "") if word is (VERB or NOUN)

  controls_by_object: word is VERB and word.key != "promise"
  # The main verb, for a word in a clause or phrase that comes before that verb's subject.
  fronted_in: word.ancestor((advcl or obl) and ancestor < ancestor.parent.child(nsubj)).parent
  clause_subject: word.ancestor(ancestor.subject != none).subject

  # For the X of "also known as X", "called X" or "was renamed X": what has that name.
  bearer: (word.parent.child(nsubj:pass) otherwise (word.parent.parent if word.parent is acl)) if word.is_given_as_name
  is_given_as_name: >-
    word.parent.key in @naming-verbs and word > word.parent
    and (word is (xcomp or obj) or word.child(case).lower == "as")
  # "he or she", "his/her"
  is_in_pronoun_pair:
    first: word.next.lower in ["or", "/"] and word.next.next.lower in @gendered-pronouns
    second: word.previous.lower in ["or", "/"] and word.previous.previous.lower in @gendered-pronouns

  # For the features of classifiers
  sentence_first: word if word.starts_sentence else word.previous(word.starts_sentence)
  sentence_last: word if word.next.starts_sentence else word.next(word.next.starts_sentence or word.next == none)
  repeats: frequency(word.key)
  times_so_far: occurrence(word.key)
  turns_so_far: word.speech_first.speech_number
  speech_number: occurrence(Start if word.starts_speech)
  # A word that marks structure, or else its tag.
  sign: word.lower if word is (PUNCT or ADP or CCONJ or SCONJ or AUX or PART) else word.xpos
  subject_number: occurrence(Subject if word is nsubj)
  subjects_so_far: word.previous(nsubj).subject_number
  comma_number: occurrence(word.form)
  commas_so_far: word.previous(word.form == ",").comma_number
  last_bracket: word.next.previous(word.form in @opening-brackets or word.form in @closing-brackets)
  open_bracket: word.last_bracket if word.last_bracket.form in @opening-brackets
  may_end_phrase: word is not (ADP or DET or CCONJ or SCONJ or AUX or PRP$) and word.form not in [",", ";", ":", "-"]
  # How personal the document is.
  any_i: word.next(word.lower == "i") otherwise word.previous(word.lower == "i")
  any_you: word.next(word.lower == "you") otherwise word.previous(word.lower == "you")
  i_words: word.any_i.repeats
  you_words: word.any_you.repeats

mentions:
  # Form

  is_nominal: mention.head is not (PRON or DET) and not mention.is_verb or mention.is_coordination
  is_verb: mention.source in ["verbs", "clauses"]
  is_demonstrative: mention.head.is_demonstrative and mention.length == 1
  is_vocative:
    parsed: mention.head is vocative
    # "Ann could you call"
    without-comma: >-
      mention.is_name and mention.head is (obl:unmarked or nsubj) and mention.first.starts_sentence and not mention.is_time
      and mention.last.next is AUX and mention.last.next.next.lower == "you"
  is_modifier: mention.head is compound
  is_agent: mention.head is (nsubj and not nsubj:pass) and mention.head.parent is VERB

  determiner: mention.head.child(det and not det:predet).lower
  possessor: mention.head.child(nmod:poss)
  complement: mention.head.child(nmod and child > mention.head and child.in_phrase)
  is_bare: mention.determiner == none and mention.possessor == none and mention.head has no child(nummod)
  is_proximal: mention.determiner in ["this", "that", "these", "those"]
  is_definite:
    determiner: mention.determiner in ["the", "both"] or mention.is_proximal or mention.first.lower == "such"
    possessed: mention.possessor != none
    name: >-
      mention.head.core is PROPN and mention.determiner not in ["a", "an"]
      and mention.head has no child(nummod and child < mention.head)
  is_indefinite: mention.is_nominal and not mention.is_definite
  may_repeat: mention.is_nominal and mention.is_definite and not mention.is_coordination
  # "The man who came to dinner" needs no antecedent to be definite.
  has_defining_clause: mention.head has child(acl) and not mention.is_name and not mention.is_proximal

  # For the features of classifiers
  form_class:
    pronoun: mention.pronoun_family
    verb: Verb if mention.is_verb
    coordination: Coordination if mention.is_coordination
    name: (BareName if mention.is_bare else DeterminedName) if mention.is_name
    demonstrative: Demonstrative if mention.is_demonstrative
    other-head: mention.head.upos if not mention.is_common
    pointed-at: ThisNoun if mention.is_proximal
    possessed: Possessed if mention.possessor != none
    definite: TheNoun if mention.is_definite
    bare: (BarePlural if mention.number == Plur else BareSingular) if mention.is_bare
    other: Indefinite
  pronoun_family:
    first: (We if mention.number == Plur else I) if mention.person == First
    second: You if mention.person == Second
    third: (They if mention.number == Plur else mention.gender) if mention.is_pronoun
  # What tables of facts say. The attributes above do without them.
  likely_type: word_type(mention.head.core.key) if mention.is_nominal
  class: noun_class(mention.head.core.key) if mention.is_nominal
  broader: split(broader_nouns(mention.head.core.key)) + [mention.head.core.key] if mention.is_nominal
  likely_gender: >-
    mention.gender otherwise (name_gender(mention.head.given_name.lower) if mention.is_name and mention.is_bare)
  # What a mention is, or a pronoun's verb suggests that it is.
  gist: mention.head.core.key if mention.is_nominal or mention.is_verb else mention.head.clause.key
  is_someone: mention.is_name and (mention.type == PERSON or mention.type == none and mention.likely_type == "person")
  person_number: occurrence(Someone if mention.is_someone)
  people_so_far: mention.head.previous(word.mention.is_someone).mention.person_number
  may_corefer: mention.is_nominal and (mention.draft_size > 1 or mention.is_definite and mention.head.core.repeats > 1)
  whole_last: last([mention.last, mention.head.full_last])
  # The words at which it might end or begin instead, had the parser erred.
  endings: >-
    between(mention.head, mention.head.sentence_last).words(word == mention.whole_last
    or word.may_end_phrase and word.position < mention.whole_last.position + 8)
  beginnings: between(mention.head.sentence_first, mention.head).words(word.position > mention.first.position - 3)
  # "north" and "south" are two answers to one question.
  contrasts: mention.head.children(amod or compound or nummod).words(contrast(word.lower) != none).lower
  # The object of a subject, and the subject of anything else.
  co_argument: mention.head.clause.child(obj) if mention.is_subject else mention.head.clause.subject
  # "It" that refers to nothing.
  is_empty_it:
    clause-as-subject: mention.is_subject_it and mention.head.parent has child(csubj)
    it-is-clear-that: >-
      mention.is_subject_it and mention.head.parent is ADJ and mention.head.parent has child(cop)
      and mention.head.parent has child((ccomp or xcomp) and child > mention.head)
    it-is-a-pity-that: >-
      mention.is_subject_it and mention.head.parent.key in @evaluations and mention.head.parent has child(cop)
      and mention.head.parent has child((ccomp or xcomp or acl or advcl) and child > mention.head)
    it-was-john-who: >-
      mention.is_subject_it and mention.head.parent is (PROPN or PRP) and mention.head.parent has child(cop)
      and mention.head.parent.core.next.lower in ["who", "that"]
    it-gets-dark: >-
      mention.is_subject_it and mention.head.parent.key in ["get", "grow"]
      and mention.head.parent.child(xcomp or advmod).key in ["dark", "late", "light"]
    it-seems-that: >-
      mention.is_subject_it and (mention.head.parent.key in @raising-verbs or mention.head is nsubj:pass)
      and mention.head.parent has child(ccomp and child > mention.head)
    it-looks-like: >-
      mention.is_subject_it and mention.head.parent.key in @raising-verbs
      and mention.head.parent has child(advcl and child.child(mark).lower in ["like", "as"])
    it-takes-to: >-
      mention.is_subject_it and mention.head.parent.key == "take"
      and mention.head.parent has child((xcomp or advcl) and child has child(child.lower == "to"))
    weather-or-time: mention.is_subject_it and mention.head.parent.key in @weather-and-time
    make-it-easy-to: >-
      mention.head.lower == "it" and mention.head.previous.key in ["make", "find", "think", "consider"]
      and mention.head.next is ADJ and mention.head.next.next.lower in ["to", "that", "for"]
  is_subject_it: mention.head.lower == "it" and mention.head is nsubj

  # Agreement

  person:
    replace: true
    first: First if mention.is_pronoun and mention.head.lower in @first-person
    second: Second if mention.is_pronoun and mention.head.lower in @second-person
    third: Third

  number:
    replace: true
    either-or: >-
      Sing if mention.is_coordination and mention.head.child(conj).child(cc).lower == "or"
      and not mention.head.is_plural
    coordination: Plur if mention.is_coordination
    plural-pronoun: Plur if mention.head is PRON and mention.head.lower in @plural-pronouns
    singular-pronoun: Sing if mention.head is PRON and mention.person != Second
    plural: Plur if mention.head.core.is_plural
    singular: Sing if mention.head is (NOUN or PROPN or VERB) or mention.head.lower in ["one", "each", "much"]
    counted: Plur if mention.head.lower in ["many", "several", "few", "both", "two", "three", "four"]
    learned: learned_number(mention)

  gender:
    replace: true
    he: Masc if mention.is_pronoun and mention.head.lower in ["he", "him", "his", "himself"]
    she: Fem if mention.is_pronoun and mention.head.lower in ["she", "her", "hers", "herself"]
    it: Neut if mention.is_pronoun and mention.head.lower in ["it", "its", "itself"]
    female-noun: Fem if mention.descriptions overlaps @female-nouns
    male-noun: Masc if mention.descriptions overlaps @male-nouns
    female-name: Fem if mention.type == PERSON and mention.head.given_name.lower in @female-names
    male-name: Masc if mention.type == PERSON and mention.head.given_name.lower in @male-names
    learned: learned_gender(mention) if mention.is_name
  # A gender that the text states, unlike one guessed from a given name.
  stated_gender: mention.gender if mention.has_title or mention.is_pronoun and mention.gender != Neut

  animacy:
    replace: true
    speaking: Anim if mention.person != Third
    he-or-she: Anim if mention.is_pronoun and mention.gender in [Masc, Fem]
    person: Anim if mention.type == PERSON or mention.head.lower in @someone
    it-or-that: Inan if mention.gender == Neut or mention.is_demonstrative or mention.is_verb
    learned: learned_animacy(mention) if mention.type == none
    # A bare name of unknown type could be anyone.
    thing: >-
      Inan if mention.is_nominal and mention.head.key not in @animals
      and (mention.type != none or not mention.is_name or mention.determiner != none)

  # Meaning

  # Treebanks have no named entities, so most cases do without them.
  type:
    replace: true
    time: DATE if mention.is_time and not (mention.is_name and mention.head.ner == PERSON)
    titled: >-
      PERSON if mention.has_title
      and mention.head.core.key not in @place-nouns and mention.head.core.key not in @organisation-nouns
    organisation: ORG if mention.head.core.key in @organisation-nouns and mention.head.ner != PERSON
    known-place: LOC if mention.name in @place-names
    known-given-name: >-
      PERSON if mention.has_given_name and mention.head.core.key not in @place-nouns
      and (mention.head.ner != GPE or mention.is_subject)
    recognised: (LOC if mention.head.ner in [GPE, FAC] else mention.head.ner) if mention.is_name
    given-name: PERSON if mention.has_given_name
    place-noun: LOC if mention.head.core.key in @place-nouns or mention.is_name and mention.head.key in @place-nouns
    person-noun: PERSON if mention.head.is_person_noun
    acts-like-one: >-
      PERSON if mention.is_name and mention.determiner == none and not mention.head.is_acronym
      and mention.is_subject and mention.head.clause.key in @human-verbs

  is_date: mention.head.key in @calendar-names or mention.head is NUM and mention.head.form matches /^(1\d|20)\d\ds?$/
  is_time: mention.is_date or mention.head.key in @time-words
  is_group: mention.type == ORG or mention.head.key in @group-nouns

  # The nouns that say what a mention is: its head, and a title or role before a name.
  descriptions: >-
    [mention.head.key] + mention.head.children(nmod:desc or (compound or flat) and child.is_title
    and mention.is_name).key
    if mention.is_nominal and not mention.is_coordination

  # Nouns that writers use in turn for one thing.
  sense:
    area: Area if mention.head.key in ["area", "region"]
    book: Book if mention.head.key in ["book", "novel"]
    child: Child if mention.head.key in ["child", "kid"]
    country: Country if mention.head.key in ["country", "nation"]
    film: Film if mention.head.key in ["film", "movie"]
    firm: Firm if mention.head.key in ["company", "firm", "business"]
    house: House if mention.head.key in ["house", "home", "building"]
    illness: Illness if mention.head.key in ["disease", "illness", "infection"]
    law: Law if mention.head.key in ["bill", "law", "legislation", "act"]
    match: Match if mention.head.key in ["game", "match"]
    picture: Picture if mention.head.key in ["picture", "photo", "photograph", "image"]
    plane: Plane if mention.head.key in ["plane", "aircraft", "airplane", "jet"]
    problem: Problem if mention.head.key in ["problem", "issue"]
    scientist: Scientist if mention.head.key in ["scientist", "researcher"]
    ship: Ship if mention.head.key in ["ship", "boat", "vessel"]
    study: Study if mention.head.key in ["study", "research", "paper", "article"]
    vehicle: Vehicle if mention.head.key in ["car", "vehicle", "truck"]

  # What can be "he" or "she"

  is_he_or_she: mention.is_pronoun and mention.gender in [Masc, Fem]
  # A tale may let anything speak or think.
  acts_like_someone: >-
    mention.is_subject and (mention.head.clause.key in @human-verbs or mention.head.clause.key in @speech-verbs)
  may_be_someone:
    pronoun: mention.is_pronoun and mention.animacy == Anim
    listed: mention.is_nominal and mention.head.key in @personified-nouns or mention.head.key in @animals
    noun: mention.is_common and (mention.type == PERSON or mention.class in ["person", "animal"])
    tables: mention.is_common and (mention.likely_type in ["person", "animal"] or "person" in mention.broader)
    acting: mention.acts_like_someone
    name: mention.is_name or mention.head.is_capitalised and not mention.head.starts_sentence
  is_thing: mention.is_common and mention.class != none and not mention.may_be_someone
  # The text says so, whatever the recogniser made of the name.
  is_stated_organisation:
    legal-form: mention.is_name and mention.head.core.lower in @legal-forms
    verb: mention.is_name and mention.head is (nsubj:pass or obj) and mention.head.parent.key in @corporate-verbs
    set-up: >-
      mention.is_name and mention.head is nsubj:pass and mention.head.parent.key == "set"
      and mention.head.parent.next.lower == "up" and mention.head.parent.next.next.lower in ["in", "by"]

  # Descriptions and other names

  is_bare_name: >-
    mention.is_bare and mention.larger == none and (mention.is_name and mention.number != Plur or mention.is_unknown_word)
  # A sentence's first word is capitalised anyway, so taggers miss names there.
  is_unknown_word: >-
    mention.is_common and mention.length == 1 and mention.class == none and mention.head.form matches /^[A-Z].*[^s]$/
  is_main_subject: mention.head is nsubj and mention.head.parent is root
  # "The singer", for no singer that the text has had so far.
  is_new_description: >-
    mention.is_common and mention.determiner == "the" and mention.number == Sing and mention.head.times_so_far == 1
    and mention.last == mention.head and mention.larger == none
  is_age: mention.first.lower == "the" and mention.last.lower == "old" and mention has word(word.lower == "year")
  is_company_noun: mention.head.key in @company-nouns or mention.head.key matches /(car|chip|drug|auto|plane|steel)maker$/
  # "the Basic plan"
  name_modifiers: mention.head.children(compound and PROPN).lower if mention.is_common and mention.number == Sing
  named_owner: mention.possessor.mention.name_words if mention.is_common

  # Strings and names

  string: join(mention.words(not (PUNCT or POS and word == mention.last)).lower, " ") if mention.is_nominal
  name_words: >-
    ([mention.head] + mention.head.children(flat or compound or amod or nummod))
    .words(is_proper_name_part(word, mention)).lower if mention.is_name
  name: join(between(mention.first, mention.head.core).words(word.lower in mention.name_words).lower, " ")
  has_title: mention.is_name and mention.descriptions overlaps @titles
  has_given_name: mention.is_name and mention.determiner == none and mention.head.given_name.is_given_name
  first_name: >-
    mention.head.given_name.lower
    if mention.type == PERSON and mention.head.core is flat and mention.head.given_name < mention.head.core
  surname: mention.head.core.lower if mention.is_name
  # "the poet Keats"
  apposed_name: mention.head.child(appos and PROPN).core.lower if mention.is_common
  # "Tom loves his wife": the name that a possessive most likely stands for.
  likely_owner: mention.possessor.clause_subject.mention.name_words if has_gender_of_clause_subject(mention.possessor)
  # "Tom and I"
  includes_speaker: >-
    mention.is_coordination and ([mention.head] + mention.head.children(conj)).lower overlaps ["i", "me"]
  # "a customer ... their card"
  is_anyone: mention.type == PERSON and mention.is_indefinite and mention.gender == none
  places: mention.head.children(nmod and PROPN and child.in_phrase).lower

  capitalised_words: >-
    mention.words(word.is_capitalised and not DET and word <= mention.head.name_last
    and not mention.first.next(word.form in @opening-brackets) < word)
  initials: >-
    join(replace(mention.capitalised_words.lower, /(?<=.).+/, ""), "") if mention.is_name and mention.length > 1
  acronym: >-
    replace(mention.head.lower, /\./, "") if mention.head.is_acronym and mention.head has no child(flat or compound)

  # What a country shares with the name of its people: "Russia" and "the Russians".
  nation:
    country: >-
      replace(mention.head.lower, /(ia|a|y|e|o|land)$/, "")
      if mention.is_name and mention.length == 1 and mention.head.lower in @countries
    people: >-
      replace(mention.head.lower, /(ians|ans|ese|ish|is)$/, "")
      if mention.determiner == "the" and mention.length == 2 and mention.head.form matches /^[A-Z].*(ans|ese|ish|is)$/

predicates:
  # "He" and "she" need someone, and two pronouns have one number.
  fits(pronoun, other): >-
    (pronoun.gender not in [Masc, Fem] or other.is_name or other.animacy != Inan)
    and (not other.is_pronoun or other.number == pronoun.number)
  # The "she" of "she said" may already have been joined to the "I" that she says.
  unresolved(pronoun): >-
    pronoun.is_first or pronoun.is_subject and pronoun.entity.is_speaker and not pronoun.entity.is_nominal

  # A title counts only if it is the core of the name: "the Queen".
  is_proper_name_part(word, mention): >-
    (word is (PROPN or X or NUM) or word.is_capitalised) and (not word.is_title or word == mention.head.core)
  # A masculine or feminine pronoun that agrees with the subject of its clause.
  has_gender_of_clause_subject(possessor): >-
    possessor.mention.is_pronoun and possessor.mention.gender in [Masc, Fem]
    and possessor.mention.gender == possessor.clause_subject.mention.gender

  # For constituents.yaml. These determiners are pronouns: "some left", "that is all".
  is_determiner_without_noun(word): word is (DT or WDT) and word.phrase != none and word has no child(IN or NN or NNS)
  is_demonstrative_np_head(word): word is DT and word.phrase == NP and word.lower in ["this", "that", "these", "those"]
  # "cats" in "cats and dogs" or "cats, mice and dogs".
  is_non_final_flat_conjunct(word): >-
    (word.next is CC or word.next.form == "," and word.parent.child(CC) > word) and word.parent.child(CC) < word.parent
  # The relation of a dependent in a noun phrase is the first of these three that has a value.
  np_prenominal_relation(word): >-
    det:predet if word is PDT else det if word is DET
    else (nummod if word is NUM else compound if word is (NOUN or PROPN) else amod) if word < word.parent
  np_postnominal_relation(word): >-
    acl:relcl if word.phrase == SBAR else acl if word is VERB
    else amod if word is ADJ and word.phrase != PP else nmod if word.phrase == PP
  np_loose_relation(word): >-
    appos if is_punctuated_appositive(word) else nmod:unmarked if word.phrase == NP or word is NUM else advmod
  is_punctuated_appositive(word): >-
    word.phrase in [NP, PRN] and word.leftmost(true).previous is PUNCT or word.phrase == PRN

  # For repairs.yaml. The subject's predicate is an infinitive, or an adjective or noun with no copula.
  has_non_finite_predicate(subject): >-
    subject.parent has child(TO and child > subject)
    or subject.parent is (ADJ or NOUN or VB) and subject.parent has no child(cop or aux or mark)
