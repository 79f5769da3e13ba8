# Annotation schemes: what is left of the entities once resolution is over.

full:
  singletons: false
