# Written by `corefsieve tune`. You may edit it; null switches a threshold's test off.
# general (79 documents): +0.05 fitted, +0.07 ± 0.04 held out.
#   ranked-speech: 0.2 -> 0.25, worth +0.05
thresholds:
  tC: null
  tKind: null
  tBack: null
  tFar: null
  tSPL: null
  tHPL: null
  tSPU: null
  tHPU: null
  prune/unmarked: 0.45
  ranked-nominals: 0.35
  ranked-pronouns: 0.3
  ranked-speech: 0.25
  ranked-strays: 0.2
relaxed: []
without-classifiers:
  thresholds:
    tC: 0.2
    tKind: null
    tBack: 0.06
    tFar: null
    tSPL: null
    tHPL: null
    tSPU: null
    tHPU: 0.6
  relaxed:
  - descriptions/person/just-before
  - descriptions/plain
  - prune/rarely-corefers/indefinite
  - strict-head/head-words-modifiers/no-new-clause
  - strict-head/head-words-modifiers/no-new-words
