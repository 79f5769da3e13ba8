# French mentions. The rules of the ud pack apply too.

extract:
  pronouns:
    when:
      pronoun: word is PRON or word.is_possessive
  # Democrat marks a coordinated verb in place of the subject that it leaves out.
  shared-subjects:
    from: words
    when:
      verb: word is (VERB and conj and VerbForm=Fin) and word has no child(nsubj or expl) and word.subject != none

prune:
  clausal-le:
    when:
      pronoun: mention.head is PRON and mention.head.plain in ["le", "l'"]
      verb: mention.head.parent.key in @clause-verbs or mention.head.parent.key in @speech-verbs
  particle:
    when:
      split-off: mention.head.plain in ["ci", "là", "t"] or mention.head.form == "-"
  ce-qui:
    when:
      relative: mention.head.is_relative and mention.head.previous(not ADP).key == "ce"
  emphatic:
    when:
      after-its-noun: mention.is_pronoun and mention.head is (nmod or appos)
      same: mention.head.next.next.lower in ["même", "mêmes"]
  reflexive-clitic:
    when:
      short?: mention.head.plain != "soi"
  empty-il:
    when:
      empty: mention.is_empty_il
  set-phrase:
    when:
      listed: is_set_phrase(mention.head) or mention.head.is_possessive and is_set_phrase(mention.head.parent)
  measure:
    when:
      unit: mention.head.key in @measure-nouns
      indefinite?: mention.is_indefinite

words:
  # A relative clause is outside its noun's mention, unless it completes "celui". So is whatever a comma sets off.
  in_phrase: >-
    not word.parent.child(conj) < word and not word.parent.is_relative and not word.parent.is_personal_pronoun
    and not word.stands_before_phrase and not word.is_set_off
    and (word is (det or amod or nummod or compound or flat or fixed or goeswith) or word.completes_its_noun)
  is_set_off: word > word.parent and word.left_edge.previous.form in [",", ":", "-", "("]
  completes_its_noun:
    # Parsers are too ready to hang other prepositions from the nearest noun.
    complement: >-
      word is nmod
      and (word.child(case).plain in ["de", "d'", "du", "des", "à", "au", "aux", "en"] or word has no child(case))
    participle: word is (acl and not acl:relcl) and word has no child(mark or nsubj)
    clause-of-celui: word is acl and word.parent.key == "celui"
    name: word == word.parent.apposed_proper or word is appos and word.is_attached_closely and word has no child(det)
  phrase_last:
    pointer: word.ends_in_ci
  right_edge: last_before_clause(word, word.rightmost(not PUNCT))
  starts_relative_clause: word.ancestor(acl:relcl).left_edge == word or word is acl:relcl and word.left_edge == word

predicates:
  last_before_clause(top, end): >-
    top.next(word.starts_relative_clause).previous(not PUNCT)
    if top.next(word.starts_relative_clause) <= end and top is not acl:relcl else end
  is_set_phrase(noun): join([noun.child(case).lower, noun.child(det).plain, noun.lower], " ") in @set-phrases
