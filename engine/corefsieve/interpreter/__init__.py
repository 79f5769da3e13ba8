"""Evaluates expressions over a batch of documents, a column at a time."""
