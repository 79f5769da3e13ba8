# Resolved text. `anaphor` is the mention to replace, and `candidate` the one that names its entity.

spelling:
  when:
    # Pronouns have no case, and 的 is a word of its own, so a name fits wherever one stands.
    stands-alone: remove
    # "我的车" is someone else's car in someone else's mouth.
    same-voice: >-
      anaphor.voice == candidate.voice or candidate.given_entity_name != none
      or candidate has no word(word.lemma matches /^[我你您咱俺]/ and PRON)
    short-name: candidate.is_name or candidate.length < 12
    # 俩 says more than a name does.
    not-counted: not anaphor.head.lemma matches /俩$/
  last: mention.head.word_last

  # 其父亲 is 王建国的父亲, but 为其提供 needs nothing.
  suffix:
    possessive: >-
      "的" if anaphor.head.lemma == "其" and anaphor.head.is_possessive and anaphor.head.right.lemma != "的"

  # What was 一只猫 is 那只猫 by now.
  first-word:
    known-by-now: >-
      replace(word.form, /^一/, "那") if word is not PROPN and (concat(word.lemma, word.right.lemma)
      otherwise word.lemma) matches /^一[个位名只家座本辆条张件所间头匹架艘部台群](?!分)/
