# Parsers go wrong on articles, so most phrases are found on the surface. A term is a run of words with no space in it
# ("Fgf9-/-", "wild-type"), a chunk is a run of terms that may stand before or as a noun, and a base phrase is a chunk
# with its determiner. Several spans are offered for one head, and pruning chooses among them.

extract:
  replace: true
  pronouns:
    from: words
    when:
      pronoun: word.is_personal_pronoun or word.is_demonstrative and word is not det and not word.next.in_chunk
      whole-word: not word.is_joined
  # "Fig. 2A"
  displays:
    from: words
    when:
      number: word.numbers_display
    first: word.previous(word.stem in @displays)
  # "Arber et al. 2000"
  citations:
    from: words
    when:
      author: word.is_capitalised and word.is_chunk_word and (word.next.lower == "et" or word.next.is_year)
    first: word.term_behind.term_behind.term_first if word.term_behind.lower == "and" else word.term_first
    last: word.next(word.ends_citation)
  base-phrases:
    from: words
    when:
      last-noun: word.ends_phrase
    first: word.base_first
  noun-phrases:
    from: words
    when:
      nominal: word.heads_phrase and word.term_last.is_noun
    head: word.term_last
    first: word.phrase_first.term_first
    last: word.phrase_last.term_last
  # "Rod and cone cells" and "the cortex and the medulla"
  pairs:
    from: words
    when:
      conjunct: word.ends_chunk and word.conjunct_last != none
    first: word.base_first
    last: word.conjunct_last
  coordinations:
    from: words
    when:
      conjuncts: word.heads_phrase and word has child(conj and child.heads_phrase)
    head: word.term_last
    first: word.phrase_first.term_first
    last: last(word.children(conj and child.heads_phrase)).phrase_last.term_last
  # "[Sox9] expression", "the [cell cycle] regulator"
  leading-modifiers:
    from: words
    when:
      modifier: word.is_noun and not word.ends_phrase
    first: word.chunk_first
  # "the mouse [Sox9] gene"
  inner-modifiers:
    from: words
    when:
      modifier: word.is_noun and not word.ends_phrase
    first: word.term_first
  # "expression of Sox9"
  one-complement:
    from: words
    when:
      complement: word.ends_phrase and word.complement_last != none
    first: word.base_first
    last: word.complement_last
  # "the growth factor [bone morphogenetic protein 4] (BMP4)"
  long-forms:
    from: words
    when:
      abbreviated: word.long_first != none
    first: word.long_first
  annotated-genes:
    from: entities
    when:
      gene: mention.first.is_annotated_gene
    head: mention.last
  listed-genes:
    from: words
    when:
      listed: word.is_listed_gene
    first: word.listed_first
  # "the mouse [cell cycle] regulator"
  inner-pairs:
    from: words
    when:
      noun: word.is_noun and word.term_before.term_before != none
      modifier-or-name: not word.ends_phrase or word.is_symbol or word is (PROPN or NUM)
    first: word.term_before.term_first
  # "the transcription factor [Sox9]"
  last-terms:
    from: words
    when:
      name: word.ends_phrase and word.term_before != none and (word.is_symbol or word.is_gene or word is PROPN)
    first: word.term_first
  two-complements:
    from: words
    when:
      complements: word.ends_phrase and word.complement_last.complement_last != none
    first: word.base_first
    last: word.complement_last.complement_last
  # "[cone]-mediated"
  hyphenated-modifiers:
    from: words
    when:
      name: word is (NOUN or PROPN) and word.next.joins_previous and word.next.form matches /^[-–]$/
      quality: word.next.next == word.term_last and word.next.next.form matches /^[a-z]{4,}$/
    first: word.term_first
  # "(Sigma, St. Louis, Missouri)", "(data not shown)"
  asides:
    from: words
    when:
      opens: word.previous.form in ["(", ";"] and not word.is_break and not word.starts_sentence
      short: word.next(word.form in [")", ";"]).position - word.position < 14
    last: word.next(word.form in [")", ";"]).previous
    head: word.chunk_last
  # "HKI, HKII, and glucokinase"
  lists:
    from: words
    when:
      comma: word.ends_phrase and word.listed_next != none and word.base_first.previous.form != ","
    first: word.base_first
    last: word.next(word.ends_phrase and word.listed_next == none)

prune:
  replace: true
  empty-it:
    when:
      empty: mention.is_empty_it
  # "We cultured cells", misread as one phrase.
  misread-clause:
    when:
      starts-with-we: mention.first.lower == "we" and mention.is_nominal and not mention.is_coordination
  end-of-a-given-name:
    when:
      inside: >-
        mention.last.listed_first < mention.first
        or mention.last.is_annotated_gene and mention.last.ner_first < mention.first
  # These spans are guesses, which only a repetition makes worth weighing.
  unrepeated-guess:
    when:
      guess: mention.is_guess
      once: frequency(mention.key) < 2
      no-name: not mention.is_gene_name and mention.short_form == none
  never-whole:
    when:
      part: mention.source in ["inner-pairs", "last-terms"] and mention.short_form == none and not mention.is_gene_name
      whole: frequency(mention.key) <= frequency(mention.key if mention.source in ["inner-pairs", "last-terms"])

  # The first classifier below replaces these.
  cut-short:
    when:
      base: mention.last == mention.head and mention.last.ends_phrase
      goes-on: precedes_of_or_between(mention) or precedes_attached_postmodifier(mention)
  weak-modifier:
    when:
      modifier: mention.is_modifier
      not-given: not mention.is_given_gene
      weak: >-
        occurs_only_as_modifier(mention) or is_start_of_longer_label(mention) or is_non_nominal_modifier(mention)
        or is_non_gene_inner_modifier(mention) or is_rare_common_noun_modifier(mention)
  wrong-edge:
    when:
      no-name: not mention.is_given_gene and mention.short_form == none
      edge: >-
        has_unreliable_extraction_rule(mention) or is_parsed_phrase_without_complement(mention)
        or is_cut_before_display_number(mention)
  quantity:
    when:
      quantity: mention.is_quantity or mention.last.next.form in ["=", "<", ">"] or mention.first.previous.form == "="
  generic:
    when:
      one-noun: mention.is_common and mention.is_one_term and not mention.is_proximal and not mention.is_gene_name
      generic: >-
        mention.head.stem in @generic-nouns and (mention.determiner != "the" or mention.biotype == Unsure)
        or mention.determiner in ["a", "an", "each", "no", "any", "all", "both", "some"]
  set-phrase:
    when:
      listed: mention.length < 4 and concat(concat(mention.first.previous.lower, " "), mention.string) in @set-phrases

  # A text that the article repeats needs good odds, as it will be linked. Any other is only a possible antecedent.
  unlikely-repetition:
    when:
      repeated: mention.is_repeated and not mention.is_spared
    classifier:
      learner: ranker
      replaces: [cut-short, weak-modifier, wrong-edge, quantity, generic, set-phrase]
      threshold: 0.27
      trees: 300
      depth: 7
      smoothing: 200
      use: [phrase, edges, repetition]
  unlikely-single:
    when:
      single: mention.is_nominal and not mention.is_repeated and not mention.is_spared
    classifier:
      learner: ranker
      threshold: 0.04
      trees: 150
      smoothing: 100
      use: [phrase, edges, repetition]

words:
  # Terms

  is_break: word.form matches /^[.,;:()\[\]{}"“”‘’?!—=<>±&]+$/ or word is POS and word.previous.form != "-"
  joins_previous: >-
    not word.space_before and not word.starts_sentence and not word.is_break and not word.previous.is_break
  is_joined: word.joins_previous or word.next.joins_previous
  term_first: word.previous(not word.joins_previous) if word.joins_previous else word
  term_last: word.next(not word.next.joins_previous) if word.next.joins_previous else word
  spelling: >-
    join(between(word.term_first, word).form, "") if word.joins_previous and word == word.term_last else word.form
  term: word.term_last.spelling
  # Letters mixed with digits, inner capitals, Greek letters or a genotype.
  is_symbol: word.term matches /[^\W\d_].*[\dA-Zα-ωΔ+−]|\d.*[A-Zα-ω]|[-+−]\/[-+−]/
  shape: >-
    replace(replace(replace(replace(word.term, /[A-Z]+/, "X"), /[a-zα-ω]+/, "x"), /\d+/, "d"), /(?<=^.{4}).+/, "")
  stem:
    irregular: '"mouse" if word.lower == "mice" else "figure" if word.lower matches /^figs?\.?$/'
    singular: replace(replace(word.lower, /(?<=..)ies$/, "y"), /(?<=\w[^sui])s$/, "")

  # Chunks

  is_chunk_word:
    tagged: >-
      word is (NOUN or PROPN or NUM or X or ADJ or VERB and (amod or compound)) and not word.is_break
      and not (word.previous.lower == "we" and word.lower matches /ed$/)
    joined: word.is_joined
    gene: word.is_annotated_gene or word.is_listed_gene
    symbol: word.is_symbol and (word is not (ADP or DET or CCONJ or AUX) or word.form matches /\d/)
    latin: word.lower in @latin-words or word.next.lower in @latin-words
    grading: word is ADV and word.parent == word.next and word.next is amod
    letter: >-
      word.form matches /^[B-HJ-Z]$/ or word.form == "A" and word.next is not (NOUN or PROPN or ADJ or VERB or ADV
      or NUM)
    gerund: >-
      word is VBG and word.previous is (NOUN or PROPN or ADP or DET) and word.next is (PUNCT or ADP or AUX or CCONJ)
    participle: word is (VBG or VBN or VBD) and word.previous is DET and word.next is (NOUN or PROPN or ADJ)
  # "embryonic stem (ES) cells"
  opens_insertion: >-
    word.form == "(" and not word.starts_sentence and word.previous.is_chunk_word
    and closes_bracket_inside_chunk(word.next.term_last.next, word)
  closes_insertion: word.form == ")" and word.previous.term_first.previous.opens_insertion
  in_chunk: word.is_chunk_word or word.opens_insertion or word.closes_insertion
  continues_chunk: word.in_chunk and word.previous.in_chunk and not word.starts_sentence
  ends_chunk: word.in_chunk and not word.next.continues_chunk
  chunk_first: word.previous(not word.continues_chunk) if word.continues_chunk else word
  chunk_last: word.next(not word.next.continues_chunk) if word.next.continues_chunk else word
  term_before: word.term_first.previous if word.term_first.continues_chunk and word.term_first.previous.is_chunk_word

  # The last word of a term that can end a phrase. "Mutant" can, if the article also uses it as a noun.
  is_noun: >-
    word.is_chunk_word and word == word.term_last
    and (is_nominal_by_form_or_tag(word) or is_tagged_as_noun_elsewhere(word) or is_nominal_by_position(word))
  ends_phrase: word.is_noun and (word.ends_chunk or word.next(word.is_noun).chunk_first != word.chunk_first)

  # Base phrases

  is_determiner: word is (DET or PRP$) and not word.in_chunk
  base_first:
    bare: word.chunk_first if word.chunk_first.starts_sentence or not word.chunk_first.previous.is_determiner
    two-determiners: word.chunk_first.previous.previous if word.chunk_first.previous.previous is DET
    one: word.chunk_first.previous
  next_phrase_last: word.next(word.ends_phrase)
  complement_last: >-
    word.next_phrase_last if (word.next is ADP or word.next is (VBG or ADJ) and word.next.next is not ADP)
    and word.next_phrase_last.base_first == word.next.next
  conjunct_last: word.next_phrase_last if word.next is CCONJ and word.next_phrase_last.base_first == word.next.next
  listed_next: >-
    word.next_phrase_last if word.next.form == "," and has_list_item_after_comma(word) else word.conjunct_last

  numbers_display: >-
    word == word.term_last and word.term matches /^S?\d/
    and (word.term_first.previous.stem in @displays
    or word.term_first.previous.form == "." and word.term_first.previous.previous.stem in @displays)
  is_year: word.form matches /^(19|20)\d\d[a-z]?$/
  ends_citation: >-
    (word.is_year or word.lower matches /^al\.?$/ or word.form == "." and word.previous.lower == "al")
    and not word.next.is_year and not (word.lower == "al" and word.next.form == ".")

  # "Sox9 protein" and "Sox9 expression" speak of Sox9.
  is_head_for_genes: >-
    word.stem in @gene-nouns or word.stem in @product-nouns or word.lower in @craft-gene-nouns
    or word.stem in ["expression", "function", "activity"]

mentions:
  # How often the mention's text stands as a phrase of its own.
  times_alone: times(mention, mention.is_alone)
  is_repeated: frequency(mention.key) > 1
  is_alone: >-
    mention.source in ["base-phrases", "displays", "citations", "pairs", "one-complement", "noun-phrases"]
    and not mention.is_modifier and mention.last.next.lower != "of"
  is_spared: mention.is_gloss or mention.is_proximal or mention.is_given_gene
  is_guess: >-
    mention.source in ["leading-modifiers", "inner-modifiers", "inner-pairs", "last-terms", "two-complements", "lists",
    "hyphenated-modifiers", "asides"]

predicates:
  # How many mentions with the same key meet the condition.
  times(m, condition): >-
    frequency(m.key if condition) if condition else frequency(m.key) - frequency(m.key if not condition)

  # For `cut-short`: the phrase continues after the mention.
  precedes_of_or_between(mention): mention.last.next.lower in ["of", "between"] and not mention.last.next.in_chunk
  precedes_attached_postmodifier(mention): >-
    not mention.is_name and mention.last.next is (ADP or WDT or VBG or VBN) and mention.larger.has_complement
    and needs_its_postmodifier(mention) and not mention.is_proximal
  # The mention is one term, the longer phrase recurs, or the postmodifier is a clause.
  needs_its_postmodifier(mention): >-
    mention.is_one_term or frequency(mention.larger.key) > 1 or mention.last.next is not ADP

  # For `weak-modifier`: modifiers that are unlikely to refer. The gene in "Sox9 expression" does refer.
  occurs_only_as_modifier(mention): >-
    mention.times_alone == 0 and not (mention.is_gene_name and mention.last.next.is_head_for_genes)
  # "[exon] 2"
  is_start_of_longer_label(mention): >-
    mention.last.next is (NUM or PROPN) and not mention.is_gene_name or mention.last.next is NUM and mention.is_one_term
  is_non_nominal_modifier(mention): mention.last is (ADJ or NUM or VERB) and not mention.is_name
  is_non_gene_inner_modifier(mention): mention.source != "leading-modifiers" and not mention.is_gene_name
  is_rare_common_noun_modifier(mention): >-
    mention.is_common and mention.is_one_term and not mention.is_gene_name and mention.times_alone < 4

  # For `wrong-edge`: spans whose boundaries are usually wrong.
  has_unreliable_extraction_rule(mention): >-
    mention.source in ["last-terms", "hyphenated-modifiers", "lists", "inner-pairs", "asides"]
  is_parsed_phrase_without_complement(mention): >-
    mention.source == "noun-phrases" and not mention.has_complement and not mention.is_modifier
  is_cut_before_display_number(mention): mention.source == "base-phrases" and mention.head.next.numbers_display

  # The chunk continues after the closing bracket, in the sentence of the opening one.
  closes_bracket_inside_chunk(closing, opening): >-
    closing.form == ")" and closing.next.is_chunk_word and closing.next.sentence == opening.sentence

  # For `is_noun`: three kinds of evidence.
  is_nominal_by_form_or_tag(word): >-
    word.is_symbol or word.is_joined or word.is_gene or word is not (ADJ or VERB or ADV or ADP)
  is_tagged_as_noun_elsewhere(word): >-
    word is (ADJ or VERB)
    and frequency(word.lower if word is (NOUN or PROPN or ADJ or VERB)) > frequency(word.lower if word is (ADJ or VERB))
  is_nominal_by_position(word): word.ends_chunk and (word.chunk_first.previous is (DET or ADP) or word is VBG)

  # The next base phrase starts directly after the comma, or after the comma and a conjunction.
  has_list_item_after_comma(word): >-
    word.next_phrase_last.base_first == word.next.next
    or word.next.next is CCONJ and word.next_phrase_last.base_first == word.next.next.next
