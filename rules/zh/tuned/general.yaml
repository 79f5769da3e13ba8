# Written by `corefsieve tune`. You may edit it; null switches a threshold's test off.
# general (168 documents): +0.18 fitted, -0.05 ± 0.07 held out, which is too little to keep new settings.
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
