one-inside-the-other:
  anaphors: not anaphor.head.is_bracketed_part
