"""Tuning: search a pack's relaxable conditions and thresholds for the best score, without overfitting."""
