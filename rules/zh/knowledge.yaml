# What Chinese adds to the ud pack's use of the facts that a user gives.

given:
  facts:
    gender:
      Fem: [f, female, feminine, woman, she, she/her, 女]
      Masc: [m, male, masculine, man, he, he/him, 男]
  # 建国 is not the listed name in 王建国.
  whole-name: not (mention.head.is_name_part and mention.first.left.is_name_part)

attributes:
  mentions:
    type:
      given: mention.given_type otherwise (PERSON if mention.given_gender in [Masc, Fem])
    stated_gender:
      given: mention.given_gender if mention.given_gender != Neut
    stated_number:
      given: mention.given_number
