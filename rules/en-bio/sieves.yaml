# The passes for articles. In examples, spans with the same number corefer, and those with different numbers don't.

# These inherited sieves are for talk, news and stories, or lean on trees that the parser gets wrong in articles.
quoted-speaker: remove
conversation: remove
speaker-and-another: remove
shared-we: remove
vocatives: remove
reporting-pronoun: remove
other-names: remove
named-topic:
  rules:
    person: remove
relaxed-string: remove
precise-constructs: remove
strict-head: remove
strict-head-b: remove
strict-head-c: remove
proper-head: remove
relaxed-head: remove
descriptions: remove
events: remove
demonstratives: remove
lexical-pair: remove

discourse:
  replace: true
  search: {limit: 1}
  rules:
    authors:
      when:
        both-we: anaphor.is_speakers and candidate.is_speakers
      examples:
        - "[We]1 cloned the gene. [Our]1 results surprised [us]1."
    author:
      when:
        both-i: anaphor.is_speaker and candidate.is_speaker
        same-speaker: anaphor.head.speaker agrees with candidate.head.speaker
      examples:
        - "[I]1 thank [my]1 colleagues."

glosses:
  after: discourse
  anaphors: anaphor.is_gloss
  search: {sentences: 0}
  rules:
    long-form:
      when:
        short-form: anaphor.key == candidate.short_form
      examples:
        - "We measured [intraocular pressure]1 ([IOP]1) in mice."

# A name from the user's list or annotations needs no classifier to vouch for it.
given-genes:
  after: glosses
  search: {limit: 2}
  rules:
    same-name:
      when:
        both-given: anaphor.is_given_gene and candidate.is_given_gene
        same-key: anaphor.key == candidate.key
        not-nested: not nested(anaphor, candidate)
      examples:
        - "[hedgehog]1 patterns the wing. Loss of [hedgehog]1 function is lethal."

# Zhang, Li and Fan's classifier. tuned/general.yaml lets it make only the links that it is sure of.
dual-cost:
  after: given-genes
  anaphors: anaphor.is_biological
  candidates: candidate.is_biological
  search: {limit: 10}
  when:
    not-nested: not nested(anaphor, candidate)
  classifier:
    learner: svm
    cost: 100
    epsilon: [0.1, 0.2, 0.3, 0.5, 1]
    most-rows: 12000
    use: [paper]

exact-string:
  replace: true
  after: dual-cost
  search: {limit: 3}
  rules:
    same-key:
      when:
        same-key: anaphor.key == candidate.key
        not-nested: not nested(anaphor, candidate)
        no-pointer?: not anaphor.is_proximal and not candidate.is_proximal or anaphor.is_about_article
        not-new?: anaphor.determiner not in ["a", "an"] or not anaphor.is_one_term
      examples:
        - "[Wild-type embryos]1 were fixed. We then stained [the wild type embryos]1."
        - "[Pax6]1 expression begins early. Mutations in [Pax6]1 cause aniridia."
        - "[BRCA1]1 binds BARD1, but [BRCA2]2 does not."
        - "[Fgf9+/- mice]1 are fertile, whereas [Fgf9-/- mice]2 die at birth."
        - "The cells divided ([Figure 2A]1). ¶ Figure 2 ¶ ([A]1) Dividing cells."

ranked-phrases:
  after: exact-string
  anaphors: anaphor.is_nominal and anaphor.is_first and not anaphor.is_gloss
  candidates: candidate.is_nominal
  when:
    not-nested: not nested(anaphor, candidate)
  rules:
    same-key:
      search: {limit: 5}
      when:
        same-key: anaphor.key == candidate.key
    abbreviation:
      search: {limit: 2}
      when:
        short-form: anaphor.key == candidate.short_form
    spelt-out:
      search: {limit: 2}
      when:
        short-form: anaphor.short_form == candidate.key
    same-head:
      search: {limit: 10}
      when:
        same-head: anaphor.heads == candidate.heads
    same-gene:
      search: {limit: 3}
      when:
        same-gene: anaphor.gene == candidate.gene
    nearby:
      search: {sentences: 3}
      when:
        pointer: >-
          anaphor.is_proximal or anaphor.determiner in ["both", "such"]
          or anaphor.determiner == "the" and anaphor.is_one_term and anaphor.biotype != Unsure
  classifier:
    learner: ranker
    replaces: [exact-string, definites]
    threshold: 0.25
    smoothing: 50
    use: [phrase, wording, standing]

short-forms:
  replace: true
  after: ranked-phrases
  search: {limit: 2, direction: both}
  rules:
    abbreviation:
      when:
        short-form: anaphor.key == candidate.short_form
        no-modifier?: not anaphor.is_modifier or anaphor.is_gene_name
      examples:
        - "[Bone morphogenetic protein 4]1 (BMP4) is secreted by the ectoderm. [BMP4]1 induces bone."
        - "We injected [the embryonic stem (ES) cells]1. [The ES cells]1 gave rise to chimeras."

# "This" and "these" before a noun.
pointers:
  after: short-forms
  anaphors: anaphor.is_proximal and anaphor.is_first and not anaphor.is_about_article and not anaphor.has_complement
  search: {sentences: 2}
  when:
    not-nested: not nested(anaphor, candidate)
    same-number?: anaphor.number == candidate.number
  prefer:
    recent: -3 * distance(anaphor, candidate)
    subject: 2 if candidate.is_subject
    modifier: -2 if candidate.is_modifier
    same-head: 3 if anaphor.heads == candidate.heads
    repeated: 1 if candidate.is_repeated
  rules:
    same-head:
      when:
        same-head: anaphor.heads == candidate.heads
        no-modifier: not candidate.is_modifier
      examples:
        - "[Wild-type mice]1 were fed. [Mutant mice]2 were starved. [These mice]2 lost weight."
    gene:
      when:
        kind: anaphor.biotype in [Gene, Product] and not anaphor.head.is_gene
        name: candidate.is_gene_name
      examples:
        - "[Sox9]1 is expressed in the gonad. [This protein]1 binds DNA."
    organisms:
      when:
        both: anaphor.is_organism and candidate.is_organism
      examples:
        - "We examined [the homozygous mutants]1. [These mice]1 were small."
    cells:
      when:
        both: anaphor.is_cell and candidate.is_cell
      examples:
        - "The wound attracts [macrophages]1. [These cells]1 clear the debris."

definites:
  after: pointers
  anaphors: >-
    anaphor.determiner == "the" and anaphor.is_first and not anaphor.has_complement and not anaphor.is_coordination
  candidates: not candidate.is_modifier
  search: {sentences: 5}
  rules:
    fewer-words:
      when:
        same-head: anaphor.heads == candidate.heads
        not-nested: not nested(anaphor, candidate)
        same-number?: anaphor.number == candidate.number
        no-new-words?: anaphor.content_words subset of candidate.content_words
      examples:
        - "We built [a targeting vector]1. [The vector]1 was linearized."

ranked-pronouns:
  after: definites
  anaphors: not anaphor.is_nominal and anaphor.person == Third and anaphor.animacy != Anim
  candidates: candidate.person == Third
  search: {sentences: 2, limit: 50}
  when:
    not-nested: not nested(anaphor, candidate)
  classifier:
    learner: ranker
    replaces: [reflexives, cataphora]
    threshold: 0.25
    trees: 150
    depth: 4
    use: [phrase, standing, grammar]

reflexives:
  rules:
    own-subject:
      examples:
        - "[The kinase]1 phosphorylates [itself]1."

cataphora:
  rules:
    main-subject:
      examples:
        - "After [it]1 binds calcium, [the channel]1 opens."

pronouns:
  search: {sentences: 1}
  candidates: candidate.person == Third and not candidate.is_quantity and not candidate.is_demonstrative
  rules:
    agreeing:
      examples:
        - "[The p53 protein]1 is stable. [It]1 binds DNA, and [its]1 loss causes cancer."
        - "[A young woman]1 presented with fever. [She]1 was given aspirin."
