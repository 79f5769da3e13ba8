"""Generate candidate pairs, and link them in the kernel by rules and classifiers."""
