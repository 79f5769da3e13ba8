# Spanish mentions. The rules of the ud pack apply too.

extract:
  bracketed-names:
    from: words
    when:
      part: word.is_bracketed_part and word is PROPN
  relative-words:
    from: words
    when:
      relative: word.is_relative

prune:
  reflexive-clitic:
    when:
      reflexive: mention.head.is_reflexive and mention.head.lower != "sí" or mention.head.lower == "se"
  neuter-article:
    when:
      article: mention.head.is_neuter_article and mention.length == 1
  clausal-lo:
    when:
      clause: mention.head.stands_for_a_clause
  set-phrase:
    when:
      listed: is_set_phrase(mention.head) or mention.head is Poss=Yes and is_set_phrase(mention.head.parent)
  measure:
    when:
      unit: mention.head.key in @measure-nouns
      indefinite?: mention.is_indefinite

predicates:
  is_set_phrase(noun): join([noun.child(case).lower, noun.child(det or Poss=Yes).lower, noun.lower], " ") in @set-phrases
