"""Training: count lookup tables, fit classifiers and cross-validate them on annotated corpora."""
