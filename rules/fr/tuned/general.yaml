# Written by `corefsieve tune`. You may edit it; null switches a threshold's test off.
# general (46 documents): +0.27 fitted, +0.08 ± 0.21 held out.
#   tSPU: off -> 0.6, worth +0.27
#   lexical-pair/third-person: in force -> relaxed, worth +0.26
thresholds:
  tC: null
  tKind: null
  tBack: null
  tFar: null
  tSPL: null
  tHPL: null
  tSPU: null
  tHPU: null
  ranked-pronouns: 0.2
relaxed: []
without-classifiers:
  thresholds:
    tC: null
    tKind: null
    tBack: null
    tFar: null
    tSPL: null
    tHPL: null
    tSPU: 0.6
    tHPU: null
  relaxed:
  - lexical-pair/third-person
