format: 1
description: English, from raw text, Universal Dependencies trees or CoNLL-2012 files
language: en
script: "[A-Za-z]"
extends: ud
scheme: ontonotes

# Each genre, with the other names that corpora give it.
genres:
  academic: []
  bio: []
  conversation: [tc, bc]
  court: []
  essay: []
  fiction: [pt]
  interview: []
  letter: []
  news: [nw, bn, mz]
  podcast: []
  speech: []
  textbook: []
  vlog: []
  voyage: []
  web: [wb]
  whow: []
