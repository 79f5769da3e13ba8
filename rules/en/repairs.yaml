# Steps that follow the conversion of both a parser's trees and constituents.

# "Raman leads the team": a sentence's first word is capitalised anyway, so taggers miss names there.
names-seen-elsewhere:
  where: >-
    word is NN and word.is_capitalised and word has no child(det or nmod:poss) and word is nsubj
    and frequency(word.form if word is (PROPN or NN)) > frequency(word.form if word is NN)
  set:
    upos: PROPN

titles:
  where: >-
    word is compound and word.parent is PROPN
    and (word.is_title or word.parent.ner == PERSON and word.ner != PERSON and word is (NOUN or PROPN))
  set:
    parent: word.parent.ner_last if word.parent.ner == PERSON
    deprel: nmod:desc

# In UD a person's name is flat: all of it hangs from its first word.
name-parts:
  where: word is compound and word.ner == PERSON and word.parent is compound and word.ner_last == word.parent.ner_last
  set:
    parent: word.ner_last
personal-names:
  where: >-
    word is (compound and PROPN) and (
      word.ner == PERSON and word.parent == word.ner_last
      or word.ner == none and word.parent == word.next and word.next is PROPN and word.is_given_name)
  promote:
    parent-becomes: flat
middle-names:
  where: word is compound and word.ner == PERSON and word.ner_first == word.parent.ner_first and word > word.parent
  set:
    deprel: flat

# "Holt & Sons" is one name, and no coordination.
ampersands:
  where: >-
    word is (conj and PROPN) and word.parent is PROPN and word has child(child.form == "&")
    and (word.ner == ORG or word.lower in @legal-forms)
  set:
    deprel: flat

# "made him happy", "wants her to leave": in UD the pronoun is the first verb's object.
small-clauses:
  where: word is nsubj and word.parent is ccomp and word.parent.parent < word and has_non_finite_predicate(word)
  set:
    parent: word.parent.parent
    deprel: obj
open-complements:
  where: word is ccomp and word has no child(nsubj) and word.parent.child(obj) < word
  set:
    deprel: xcomp

# "Tom and I left": parsers may strand the first conjunct.
stranded-conjuncts:
  where: >-
    word is nsubj and word.previous is cc and word.previous.parent is obl:unmarked
    and word.previous.parent.parent == word.parent
  set:
    parent: word.previous.parent
    deprel: conj
stranded-subjects:
  where: >-
    word is obl:unmarked and word has child(conj and PRON) and word < word.parent and word.parent has no child(nsubj)
  set:
    deprel: nsubj
