# Which stretches of text are mentions. Extraction is generous, and pruning takes back what can't refer.

extract:
  replace: true
  coordinations:
    from: words
    when:
      conjuncts: word.heads_phrase and word has child(conj and child.heads_phrase and child > word)
      no-clause: word has no child(cop)
    first: word.phrase_first
    last: last(word.children(conj and child.heads_phrase)).phrase_last
  noun-phrases:
    from: words
    when:
      nominal: word.heads_phrase
    first: word.phrase_first
    last: word.phrase_last
  # 李强 in 国务院总理李强.
  names-after-titles:
    from: words
    when:
      name: word.heads_phrase and word.is_name_part and word.name_first.left.is_person_noun
      longer-phrase: word.phrase_first < word.name_first
    first: word.name_first
    last: word.word_last
  # 中国 in 中国政府.
  names-as-modifiers:
    from: words
    when:
      name: word is PROPN and word.is_bare_modifier and not word.is_name_part and word.left is not PROPN
      whole: >-
        length(word.lemma) > 1 and length(word.right.lemma) > 1
        and word.right.lemma not in ["大学", "公司", "集团", "银行"]
    last: word.word_last
  # A number and its classifier, standing for a noun: 买了三本.
  quantifier-phrases:
    from: words
    when:
      quantity: word is (NUM or DET) and word is (nsubj or obj)
    first: word.phrase_first
    last: last([word] + word.children(clf)).word_last
  # What the input's own layers call a noun phrase or a name.
  constituents:
    from: constituents
    when:
      phrase: mention.label == NP or mention.label == QP and mention.head is (nsubj or obj)
      no-modifier: not mention.head.is_bare_modifier or mention.head is PROPN and not mention.head.is_name_part
  named-entities:
    from: entities
    when:
      no-modifier: mention.head is not (compound or flat) or mention.label in [GPE, LOC, ORG]

prune:
  replace: true
  # Switched off in newswire, where the annotators mark both.
  inside-larger:
    when:
      same-head: mention.larger != none
      no-conjunct: not mention.larger.is_coordination or mention.is_coordination
      no-name-after-a-description: >-
        not (mention.is_name and mention.larger has word(word.lemma == "的" and word < mention.first.left)
        and mention.first.left.is_person_noun)
  numeric-entities:
    when:
      type: mention.head.ner in [PERCENT, MONEY, QUANTITY, CARDINAL]
      no-thing: not mention.core.is_person_noun
  # The same, where the input has no named entities.
  amounts:
    when:
      counted: mention has word(NUM)
      amount: >-
        mention.core.lemma matches /^(百分之.*|[\d.,]+%?|[万亿]?[美欧日港]?元|[万亿]|(平方)?(公里|千米|米)|公斤|吨|度)$/
  interrogatives:
    when:
      asks: mention.head.is_question_word or mention.determiner.is_question_word or mention.first.is_question_word
  nobody-in-particular:
    when:
      vague: is_non_specific_pronoun(mention.head) or mention.is_common and mention.determiner.lemma matches /^(每|任何)/
  set-phrases:
    when:
      listed: mention.core.lemma in @empty-nouns and mention.is_common
  # Learned.
  rarely-corefers:
    when:
      learned: corefers(mention) <= tC
      common: mention.is_common
  kind-rarely-corefers:
    when:
      learned: kind_corefers(mention) <= tKind
      common: mention.is_common

# The mention with the highest score, or else the earliest, names its entity.
naming:
  replace: true
  prefer:
    name: 8 if mention.is_name
    full-name: 2 if mention.full_name != none or mention.first_name != none
    nominal: 4 if mention.is_nominal
  first: >-
    mention.name_last.name_first otherwise (mention.core.run_first if mention.is_name
    and mention.core.run_first > mention.first)

words:
  heads_phrase:
    noun-or-pronoun: >-
      is_nominal_in_phrasal_relation(word) and not word.is_close_apposition and not word.is_bare_modifier
      and word.lemma not in ["等", "们"]
    plural-suffix: word.lemma == "们" and word is not (case or mark or compound) and word has child(compound)
  # Treebanks differ on whether a noun straight before another is a compound. A person there is an owner.
  is_bare_modifier: >-
    word is compound
    or is_unmarked_prenominal_nmod(word) and (not word.is_name_part or word.right.is_name_part or word.right.is_title)
  # UD hangs a name from the title before it: 总统查理.
  is_close_apposition: word is appos and word > word.parent and word.leftmost(not PUNCT).left == word.parent
  # Whether a dependent is part of its parent's noun phrase, rather than of the clause that the parent may head.
  in_phrase: >-
    word is (det or amod or nummod or compound or nmod or flat or acl or clf or appos) and word.deprel != "nmod:tmod"
    and word < word.parent and not word < word.parent.child(cop)
  phrase_first: word if word.is_personal_pronoun else first([word] + word.children(child.in_phrase).leftmost(not PUNCT))
  phrase_last: >-
    last([word] + word.children(flat or child.is_close_apposition or child.lemma == "们"
    and not conj).rightmost(not (PUNCT or case or mark) or word.lemma == "们")).word_last

predicates:
  # A pronoun or determiner that is not personal, locative or demonstrative.
  is_non_specific_pronoun(w): >-
    w is (PRON or DET) and not w.is_personal_pronoun and not w.is_place_pointer and not w.lemma matches /^[这那]/
  is_nominal_in_phrasal_relation(w): >-
    (w.is_nominal_word or w is PRON) and w is not (flat or compound or case or mark or goeswith or clf)
  # A noun before its head, without 的 or an adposition.
  is_unmarked_prenominal_nmod(w): >-
    w is nmod and w.is_nominal_word and w.parent > w and w has no child(case or mark or flat)
    and (w.right.is_run_part or w.right is (ADJ or NUM or VERB))
