# A word that is nearly always a name in this book is one here too, whatever the tagger made of it.
names-seen-elsewhere:
  where: word.in_name and word is not PROPN and word.times_written > 3
  set:
    upos: PROPN
    xpos: NNP
    lemma: word.form

# The tokeniser takes the end of "said I." for an initial.
i-with-a-stop:
  where: word.form == "I." and not word.next.in_name and word.previous is (VERB or AUX or SCONJ or ADP or CCONJ)
  set:
    upos: PRON
    xpos: PRP
