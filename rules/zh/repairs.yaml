# Steps that follow every conversion. Each of them hangs a coordination from its last member, and UD from its first.

conjuncts-in-a-row:
  where: word is conj and word < word.parent and word.parent is conj and word.parent < word.parent.parent
  set:
    parent: word.ancestor(not conj or ancestor > ancestor.parent)
first-conjuncts:
  where: word is (conj and (NOUN or PROPN or PRON)) and word < word.parent
  promote:
    parent-becomes: conj
    leave: >-
      word is not conj and word < word.parent and word > last(word.parent.children(conj and child < word.parent))
      or word is (flat or goeswith)
