format: 1
description: Chinese, simplified or traditional, from raw text, tokens, Universal Dependencies trees or CoNLL-2012 files
language: zh
# Names in Latin letters take many letters each, so those just before a character count too.
script: '[\u3400-\u9fff]|.(?=.{0,12}[\u3400-\u9fff])'
extends: ud
scheme: full

# Each genre, with the other names that corpora give it.
genres:
  newswire: [nw, news]
  broadcast: [bn, bc]
  conversation: [tc]
  magazine: [mz]
  web: [wb]
