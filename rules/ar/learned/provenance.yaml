# Where classifiers.npz came from. It holds thresholds and weights, and no words.
credit: >-
  Fitted on 86 chapters of QurAna (Abdul-Baquee M. Sharaf, TextMiningTheQuran.com, GPL), with the morphology of the
  Quranic Arabic Corpus 0.4 (Kais Dukes, corpus.quran.com) and the Tanzil text (tanzil.net), as converted to Text-Fabric
  by Dirk Roorda and Cornelis van Lit. Rebuild with: python -m benchmarks rebuild_ar
