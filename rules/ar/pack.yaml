format: 1
description: Arabic, from Universal Dependencies trees, CoNLL-2012 files or morphology without trees
language: ar
script: '[\u0600-\u06FF]'
extends: ud
needs: [upos]
input-advice: >-
  Arabic must be analysed first, with its attached pronouns split off. Give CoNLL-U or CoNLL-2012 that has tags. To make
  CoNLL-U with Stanza, pip install stanza, and run in Python: import stanza; from stanza.utils.conll import CoNLL;
  CoNLL.write_doc2conll(stanza.Pipeline("ar")(text), "text.conllu")
scheme: full
inherit-classifiers: false
