# Named sets of features, for the classifiers in mentions.yaml and sieves.yaml.

# What kind of phrase it is.
phrase:
  source: mention.source
  words: mention.length
  terms: count(mention.content_words)
  determiner: mention.determiner
  head: mention.head.stem
  head-tag: mention.head.xpos
  relation: mention.head.deprel
  plural: mention.number == Plur
  symbol: mention.head.is_symbol
  modifier: mention.is_modifier
  complement: mention.head.next.lower if mention.last > mention.head
  gene-name: mention.head.looks_like_gene and mention.is_one_term
  quantity: mention.is_quantity
  next-word: mention.last.next.stem
  next-tag: mention.last.next.xpos
  previous-word: mention.first.previous.stem
  first-tag: mention.content_first.xpos
  same-text: frequency(mention.key)
  same-text-alone: mention.times_alone
  same-head: frequency(mention.heads)
  occurrence: occurrence(mention.key)
  draft-size: mention.draft_size
  draft-rule: mention.draft_rule
  phrase-corefers: phrase_corefers(mention)
  larger-alone: mention.larger.times_alone
  modifier-corefers: modifier_corefers(mention)
  corefers-before: corefers_before(mention)
  larger: mention.larger.source
  head-corefers: head_corefers(mention)
  head-refers-back: head_refers_back(mention)

# Whether its edges are those of a phrase.
edges:
  first-word: mention.content_first.stem
  last-tag: mention.last.xpos
  last-shape: mention.last.shape
  first-shape: mention.content_first.shape
  previous-tag: mention.first.previous.xpos
  previous-shape: mention.first.previous.shape
  previous-relation: mention.first.previous.deprel
  second-previous-tag: mention.first.previous.previous.xpos
  next-shape: mention.last.next.shape
  next-relation: mention.last.next.deprel
  second-next-word: mention.last.next.next.stem
  second-next-tag: mention.last.next.next.xpos
  next-depends-on-head: dominates(mention.head, mention.last.next)
  previous-depends-on-head: dominates(mention.head, mention.first.previous)
  subtree-after: mention.head.right_edge.position - mention.last.position
  subtree-before: mention.first.position - mention.head.left_edge.position
  chunk-after: mention.last.chunk_last.position - mention.last.position
  chunk-before: mention.content_first.position - mention.content_first.chunk_first.position
  chunk-head: mention.last.chunk_last.stem if mention.is_modifier
  chunk-head-shape: mention.last.chunk_last.shape if mention.is_modifier
  chunk-determiner: mention.last.base_first.lower if mention.is_modifier and mention.last.base_first.is_determiner
  parent: mention.head.parent.stem
  parent-tag: mention.head.parent.xpos
  parent-offset: mention.head.parent.position - mention.head.position
  starts-sentence: mention.first.starts_sentence
  in-brackets: mention.first.previous(word.form in ["(", ")", "[", "]"]).form
  in-long-form: mention.last.in_long_form
  long-form: mention.short_form != none
  has-break: mention has word(word.is_break)
  has-verb: mention has word(VERB or AUX)
  has-number: mention has word(NUM)
  panel: mention.is_panel
  biotype: mention.biotype if not mention.head.is_gene
  letters: length(mention.key)
  opening-corefers: opening_corefers(mention)
  corefers-after: corefers_after(mention)

# How the rest of the article uses the same words.
repetition:
  same-string: frequency(mention.string)
  as-modifier: times(mention, mention.is_modifier)
  same-context-after: frequency(mention.with_next)
  same-context-before: frequency(mention.with_previous)
  other-contexts-after: frequency(mention.key) - frequency(mention.with_next)
  other-contexts-before: frequency(mention.key) - frequency(mention.with_previous)
  same-base: frequency(mention.base_key)
  larger-repeats: frequency(mention.larger.key)
  chunk-repeats: mention.last.chunk_last.mention.times_alone if mention.is_modifier
  next-modifier-alone: mention.last.next.term_last.mention.times_alone if mention.is_modifier
  same-words: frequency(mention.head.stem)
  as-subject: times(mention, mention.is_subject and mention.is_alone)
  as-definite: times(mention, mention.is_definite and mention.is_alone)
  as-indefinite: times(mention, mention.determiner in ["a", "an"])
  as-plural: times(mention, mention.number == Plur)
  as-pointer: frequency(mention.heads) - frequency(mention.heads if not mention.is_proximal)
  in-paragraph: frequency(concat(mention.key, text(mention.head.paragraph)))
  paragraph: mention.head.paragraph
  draft-distance: mention.sentence - mention.draft_previous.sentence if mention.draft_previous != none else -1
  draft-start: mention.draft_first.head.paragraph
  next-pointer: mention.last.next(word.is_demonstrative and word.next.in_chunk).sentence - mention.sentence
  next-pointer-fits: >-
    mention.last.next(word.is_demonstrative and word.next.in_chunk).next.chunk_last.stem == mention.head.stem
  next-pronoun: mention.last.next(word.lower in ["it", "its", "they", "their", "them"]).position - mention.last.position

# How the words of two phrases compare.
wording:
  same-key: anaphor.key == candidate.key
  same-string: anaphor.string == candidate.string
  same-capitals: anaphor.head.term == candidate.head.term
  same-base: anaphor.base_key == candidate.base_key
  same-head: anaphor.heads == candidate.heads
  head-in-candidate: anaphor.heads in candidate.content_words
  head-in-anaphor: candidate.heads in anaphor.content_words
  fewer-words: anaphor.content_words subset of candidate.content_words
  more-words: candidate.content_words subset of anaphor.content_words
  shared-modifier: anaphor.modifiers overlaps candidate.modifiers
  same-first-word: anaphor.content_first.stem == candidate.content_first.stem
  same-gene: anaphor.gene == candidate.gene
  same-kind: anaphor.kind_of_thing == candidate.kind_of_thing
  abbreviates: anaphor.key == candidate.short_form or anaphor.short_form == candidate.key
  same-next-word: anaphor.last.next.stem == candidate.last.next.stem
  same-role: anaphor.is_modifier == candidate.is_modifier

# Where two mentions stand, and what has been made of them.
standing:
  sentences: distance(anaphor, candidate)
  mentions: anaphor.position - candidate.position
  paragraphs: anaphor.head.paragraph - candidate.head.paragraph
  same-number: anaphor.number == candidate.number
  same-parent: anaphor.head.parent.stem == candidate.head.parent.stem
  same-draft: anaphor.draft_first == candidate.draft_first
  draft-choice: anaphor.draft_antecedent == candidate
  kind: mention.kind_of_thing
  has-gene: mention.gene != none
  first-in-draft: mention.draft_previous == none
  size: candidate.entity.size
  rank: candidate.entity.rank
  candidates: candidate.entity.candidates
  nearer: candidate.entity.nearer

# How a pronoun and a candidate stand in their trees.
grammar:
  subject: mention.is_subject
  depth: mention.head.depth
  own-subject: anaphor.head.clause_subject.term_last == candidate.head
  same-relation: anaphor.head.rel == candidate.head.rel
  commands: dominates(candidate.head.parent, anaphor.head)
  words-between: anaphor.head.position - candidate.last.position
  starts-sentence: candidate.first.starts_sentence

# The eleven that Zhang, Li and Fan kept, under their names and in their order.
paper:
  Fa: anaphor.np_form
  Fc: candidate.np_form
  Num: anaphor.number == candidate.number
  Mm: anaphor.modifiers overlaps candidate.modifiers
  Sd: coarse(distance(anaphor, candidate))
  Ed: coarse(anaphor.biological_place - candidate.biological_place - 1)
  Ta: anaphor.biotype
  Tc: candidate.biotype
  Sa: anaphor.biotype == candidate.biotype
  Gn: >-
    (Neither if candidate.gene == none else CandidateOnly) if anaphor.gene == none
    else AnaphorOnly if candidate.gene == none
    else Same if anaphor.gene == candidate.gene else Different
  Sgn: anaphor.gene == candidate.gene and anaphor.gene_place == candidate.gene_place + 1
