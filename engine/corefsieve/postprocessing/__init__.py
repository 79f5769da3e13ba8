"""Turn links into entities: confidence, the annotation scheme, names and substitutions."""
