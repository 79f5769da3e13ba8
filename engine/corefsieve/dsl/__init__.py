"""The rule language: text is parsed, type-checked and compiled to expression trees."""
