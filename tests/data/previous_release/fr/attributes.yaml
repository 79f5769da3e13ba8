# What French adds to the attributes of the ud pack. Taggers often get the small words wrong, so these go by form.

words:
  # Without the hyphen of an inverted pronoun, and with a straight apostrophe.
  plain: translate(word.lower, "’-", "'")
  is_possessive: word is (DET or Poss=Yes) and word.plain matches /^([mts](on|a|es)|[nv]o(tre|s)|leurs?)$/
  is_personal_pronoun: >-
    word.is_possessive or word is PRON
    and word.plain matches /^(j[e']|[mts][e']|[mts]oi|tu|[nv]ous|ils?|elles?|l[ea']|les|lui|leur|eux)$/
  is_reflexive: >-
    word is PRON and (word.plain in ["se", "s'", "soi"]
    or word.plain in ["me", "m'"] and word.parent.subject.plain in ["je", "j'"]
    or word.plain in ["te", "t'"] and word.parent.subject.plain == "tu"
    or word.plain in ["nous", "vous"] and word.parent.subject.plain == word.plain and word.parent.subject != word)
  is_relative: >-
    word is (PRON and not PronType=Int)
    and word.plain matches /^(qui|qu[e']|dont|où|(le|la|les|au|aux|du|des)quel(le)?s?)$/
  is_indefinite_on: word is PRON and word.plain in ["on", "l'on"]
  is_vague: word.is_indefinite_on or word is PRON and word.key in ["ce", "cela", "ça", "y", "en"]
  agrees_with_possessed: word.is_possessive
  # The last word of "celui-ci" or "ceux-là".
  ends_in_ci: >-
    word.next(word.plain in ["ci", "là"])
    if word.plain in ["celui", "celle", "ceux", "celles"]
    and (word.next.plain in ["ci", "là"] or word.next.form == "-" and word.next.next.plain in ["ci", "là"])

mentions:
  person:
    replace: true
    first: First if mention.is_pronoun and mention.head.plain matches /^(j|m|no)/
    second: Second if mention.is_pronoun and mention.head.plain matches /^(t|vo)/
    third: Third
  number:
    plural-pronoun: Plur if mention.is_pronoun and mention.head.plain matches /^(no|leur|ils|elles|les|eux)/
    this-one: Plur if mention.head.lower matches /^(ceux|celles)\b/ else Sing if mention.head.lower matches /^cel(ui|le)\b/
    singular-pronoun: Sing if mention.is_pronoun and not mention.head.plain matches /^vo/
  gender:
    he: Masc if mention.is_pronoun and mention.head.plain in ["il", "ils", "le", "eux"]
    she: Fem if mention.is_pronoun and mention.head.plain in ["elle", "elles", "la"]
    mister: Masc if mention.head.lower in ["m.", "monsieur"]
    madam: Fem if mention.head.lower in ["mme", "madame", "mlle", "mademoiselle"]
    this-one: Masc if mention.head.lower matches /^(celui|ceux)/ else Fem if mention.head.lower matches /^celles?\b/
    woman: Fem if mention.given_name in @female-names
    man: Masc if mention.given_name in @male-names
  given_name: >-
    mention.head.lower if mention.is_name and mention.head is PROPN and mention.head has no child(det)
    and mention.head.ner not in [LOC, ORG]
  type:
    time: DATE if mention.head.key in @time-nouns
    person-noun: PERSON if mention.head.key in @person-nouns
    country: LOC if mention.is_country
    given-name: PERSON if mention.given_name in @female-names or mention.given_name in @male-names
    full-name: >-
      PERSON if mention.head is PROPN and mention.head.ner == none and mention.determiner == none
      and (mention.head.core is flat or mention.is_speaking)
  is_shared_verb: mention.source == "shared-subjects"
  is_nominal: mention.head is not (PRON or DET or VERB) and not mention.is_pronoun or mention.is_coordination
  determiner: mention.head.child(det).key
  complement: mention.head.child(nmod and child > mention.head)
  is_country: mention.is_name and mention.head.lower in @countries
  is_speaking: mention.is_subject and mention.head.clause.key in @speech-verbs
  is_short_description: >-
    mention.is_common and mention.is_marked_definite and mention.head has no child(appos or acl or nummod or Poss=Yes)
  points_at_a_noun: mention.head.ends_in_ci != none or mention.head.lower matches /^ce(lui|lles?|ux)-(ci|là)$/

  # "Il" that refers to nothing.
  is_empty_il:
    weather-or-need: mention.is_il and mention.head.parent.key in @impersonal-verbs
    il-y-a: >-
      mention.is_il and (mention.head is case
      or mention.head.parent.key == "avoir" and mention.head.parent has child(child.lower == "y"))
    il-s-agit: mention.is_il and mention.head.parent.key == "agir" and mention.head.parent has child(child.is_reflexive)
    il-semble-que: >-
      mention.is_il and mention.head.parent.key in @raising-verbs
      and mention.head.parent has child((ccomp or csubj or obj or nsubj or xcomp and child has child(mark))
      and child > mention.head.parent)
    il-est-clair-que: >-
      mention.is_il and mention.head.parent is ADJ
      and mention.head.parent has child((ccomp or csubj or advcl or xcomp or acl)
      and child.child(mark).plain in ["que", "qu'", "de", "d'"] and child > mention.head)
  is_il: mention.head.plain == "il"

  # Nouns that writers use in turn for one thing.
  sense:
    town: Town if mention.head.key in @town-nouns
    firm: Firm if mention.head.key in ["entreprise", "société", "firme", "compagnie"]
    club: Club if mention.head.key in ["association", "club", "amicale"]
    building: Building if mention.head.key in ["bâtiment", "immeuble", "édifice", "maison"]
    vehicle: Vehicle if mention.head.key in ["voiture", "véhicule", "automobile"]
    book: Book if mention.head.key in ["livre", "ouvrage", "roman"]
    match: Match if mention.head.key in ["match", "rencontre"]
    fire: Fire if mention.head.key in ["incendie", "feu", "sinistre"]
    course: Course if mention.head.key in ["stage", "formation", "session"]
    event: Event if mention.head.key in ["fête", "manifestation", "festival"]
    school: School if mention.head.key in ["école", "collège", "lycée", "établissement"]
