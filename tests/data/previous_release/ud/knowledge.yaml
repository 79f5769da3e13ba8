# How the pack takes the mentions, named entities and names that a user gives. These changes to the other files apply
# only to documents that come with some.

given:
  # The pack's labels, with the words that a list of names may use for each.
  facts:
    gender:
      Fem: [f, female, feminine, woman, she, she/her]
      Masc: [m, male, masculine, man, he, he/him]
      Neut: [n, neuter, it]
      none: [unknown, other, nonbinary, non-binary, they, they/them, x, n/a, "?", "-"]
    number:
      Sing: [sg, singular]
      Dual: []
      Plur: [pl, plural]
      none: [unknown, n/a, "?", "-"]
    type:
      PERSON: [per]
      ORG: [organisation, organization, company]
      LOC: [location, place, gpe, fac]
      none: [unknown, n/a, "?", "-"]
  # "Kim" is not the listed Kim in "Kim Novak", nor "Will" in "Will you come?".
  whole-name: >-
    mention.head is not (AUX or ADP or flat or compound and word_of_a_name(mention.head.parent))
    and not (mention.head is VERB and mention.head.starts_sentence and mention.length == 1)
    and mention.head has no child((flat or compound) and word_of_a_name(child)
    and (child < mention.first or child > mention.last))
  more-than-head: mention.is_coordination

attributes:
  mentions:
    gender:
      given: mention.given_gender
    number:
      given: mention.given_number
    type:
      given: mention.given_type
    is_name:
      given: mention.source == "given" and mention.given_type != none and mention.head is not PRON
    known_as: mention.given_entity
    known_gender: mention.given_gender
    known_number: mention.given_number
    # What can't be a mistaken guess.
    sure_gender: mention.given_gender otherwise (mention.gender if mention.is_pronoun)
    sure_number: mention.given_number otherwise (mention.number if mention.is_pronoun and mention.person == Third)
  predicates:
    word_of_a_name(word): word is PROPN

# This sieve runs first, and no constraint holds against it.
sieves:
  given:
    search: {limit: 1}
    rules:
      same-entity:
        when:
          same: anaphor.given_entity == candidate.given_entity

constraints:
  given-as-different:
    when:
      differ: not anaphor.entity.known_as agrees with candidate.entity.known_as
  given-gender:
    when:
      differ: >-
        not anaphor.entity.known_gender agrees with candidate.entity.sure_gender
        or not anaphor.entity.sure_gender agrees with candidate.entity.known_gender
  given-number:
    when:
      differ: >-
        not anaphor.entity.known_number agrees with candidate.entity.sure_number
        or not anaphor.entity.sure_number agrees with candidate.entity.known_number
