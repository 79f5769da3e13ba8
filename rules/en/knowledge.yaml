# What English adds to the ud pack's use of the facts that a user gives.

attributes:
  mentions:
    type:
      given: mention.given_type otherwise (PERSON if mention.given_gender in [Masc, Fem])
    # A ship may be "she".
    animacy:
      given: Anim if mention.given_gender in [Masc, Fem]
    known_animacy:
      someone: Anim if mention.given_type == PERSON and mention.given_gender != Neut
      something: Inan if mention.given_type in [ORG, LOC] and mention.given_gender not in [Masc, Fem]
    sure_animacy: mention.animacy if mention.is_pronoun and mention.gender != none
  predicates:
    word_of_a_name(word): word is PROPN and not word.is_title

constraints:
  given-type:
    when:
      differ: >-
        not anaphor.entity.known_animacy agrees with candidate.entity.sure_animacy
        or not anaphor.entity.sure_animacy agrees with candidate.entity.known_animacy
