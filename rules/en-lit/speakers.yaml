words:
  quotation_number: occurrence(Opening if word.opens_quotation)
  quotations_so_far: word.previous(word.opens_quotation).quotation_number

mentions:
  is_narrated: >-
    mention.is_subject and not mention.head.in_quotation and mention.head.speaker == none
    and (mention.is_character or mention.stated_gender != none)
  speaking_voice: mention.voice if mention.is_speaker
  hearing_voice: mention.voice if mention.is_addressee
