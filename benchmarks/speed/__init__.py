"""Measure speed and memory through every interface. Each measurement runs in a separate process."""
