# OntoNotes' newswire marks a noun phrase inside a larger one with the same head, and links the two.
mentions:
  prune:
    inside-larger: remove
sieves:
  chinese-head-match:
    rules:
      nested:
        examples:
          - "[国务院总理[李强]1]1访问了德国。"
