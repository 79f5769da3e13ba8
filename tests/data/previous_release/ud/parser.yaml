# This pack has no model of its own. One named with --parser is taken to give UD labels already.
conversion:
  root:
    where: word.parent == none
    set:
      deprel: root
