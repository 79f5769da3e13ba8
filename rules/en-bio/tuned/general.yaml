# The SVM links only pairs beyond its margin, where the decision value is 1. At its own boundary, 0.5, it makes
# links that the ranker after it would rightly refuse.
thresholds:
  dual-cost: 0.73
