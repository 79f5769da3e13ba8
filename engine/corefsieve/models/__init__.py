"""Trained classifiers as plain arrays, and their predictions. Fitting them is in `learning`."""
