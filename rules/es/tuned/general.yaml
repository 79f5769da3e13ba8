# Written by `corefsieve tune`. You may edit it; null switches a threshold's test off.
# general (87 documents): +0.21 fitted, -0.05 ± 0.12 held out, which is too little to keep new settings.
thresholds:
  tC: null
  tKind: null
  tBack: null
  tFar: null
  tSPL: null
  tHPL: null
  tSPU: null
  tHPU: null
  ranked-nouns: 0.3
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
    tSPU: null
    tHPU: null
  relaxed: []
