"""Explain why mentions are or are not linked, using the same evaluator and kernel that resolved them."""
