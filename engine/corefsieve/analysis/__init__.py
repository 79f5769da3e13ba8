"""Tools for pack authors: validation, error statistics, ablation and comparison of packs."""
