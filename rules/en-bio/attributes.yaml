# What is said of mentions: their form, the keys that they are matched by, abbreviations, gene names and biotypes.

words:
  # Keys

  is_spelt: >-
    not word.form matches /^[-–.,]$/
    or word.form matches /^[-–]$/ and (word.next.form matches /^\// or word.previous.form matches /\/$/)
  in_key: word.is_spelt and not word.is_determiner and not word.is_inserted
  is_inserted: >-
    word.opens_insertion or word.closes_insertion
    or word.term_first.previous.opens_insertion and word.term_first.previous.previous.long_first != none
  # Of a term's last word.
  term_key: >-
    join(between(word.term_first, word).words(word.is_spelt).stem, "")
    if word.joins_previous and word == word.term_last else word.stem

  # Abbreviations

  # For the word before "(BMP4)": the last word in the brackets, and the first word of what it abbreviates.
  bracketed: word.next.next.term_last if precedes_bracketed_term(word) and has_abbreviation_shape(word.next.next)
  letters: replace(replace(word.term, /(?<=[A-Z\d])s$/, ""), /[^A-Za-z\d]/, "")
  long_first: shortest_spelling(word) if word.bracketed != none
  in_long_form: word.long_first != none or word.next(word.long_first != none).long_first <= word

  # Gene names

  is_annotated_gene: lower(word.ner) in @gene-labels
  looks_like_gene:
    symbol: >-
      word.is_symbol and word.term matches /^([^\W\d_]{2}|p\d\d|[α-ω]-)/ and word.term not in @not-genes
      and not word.term matches /^[ACGT]{8}|^[A-Z\d]+\/\d+J?$|^.{2,}-[a-z]{4,}$/
    ending: >-
      word is (NOUN or PROPN) and word.stem matches /^.{4,}(ase|[^ae]in)$/
      and not word.stem matches /(ease|base|phase|case|origin|mycin|toxin|chromatin|paraffin|formalin)$/
  is_gene: >-
    word == word.term_last and (
      word.is_annotated_gene and word == word.ner_last or word.is_listed_gene
      or word.is_chunk_word and (word.term in @craft-gene-names or word.looks_like_gene))
  is_listed_gene: word.listed_first != none
  # For the last word of a name in the user's list, of up to five terms: its first word.
  listed_first: >-
    earliest_listed(word)
    if word == word.term_last and lower(word.term) in replace(@gene-names, /^.* /, "") and can_end_gene_name(word)
  term_behind: word.term_first.previous otherwise word
  # "Fgf9-/-" holds the gene "Fgf9".
  gene_key: replace(word.term_key, /[-+−–]\/.*$|(?<=\d)\/[-+−–]$|[-+−–]+$/, "") if word.is_gene
  naming: occurrence(word.gene_key)
  signs: >-
    translate(replace(word.term, /^.*([-+−–]\/[-+−–]).*$/, "\1"), "−–", "--")
    if word == word.term_last and word.term matches /[-+−–]\/[-+−–]/

  # Figures

  starts_caption: >-
    word.numbers_display and word.next.paragraph != word.paragraph
    and word.previous.paragraph != word.previous.previous.paragraph
  caption: word.previous(word.starts_caption)

mentions:
  # Form

  is_coordination: mention.source in ["pairs", "coordinations", "lists"]
  is_nominal: mention.source != "pronouns"
  is_pronoun: not mention.is_nominal and mention.head.is_personal_pronoun
  is_demonstrative: not mention.is_nominal and not mention.is_pronoun
  is_modifier: mention.is_nominal and not mention.last.ends_phrase and mention.last.next.continues_chunk
  is_name: mention.is_nominal and not mention.is_coordination and (mention.head.is_symbol or mention.head is PROPN)
  is_common: mention.is_nominal and not mention.is_name and not mention.is_coordination
  determiner: mention.first.lower if mention.first.is_determiner and mention.is_nominal
  content_first: mention.first.next(not word.is_determiner) if mention.determiner != none else mention.first
  is_bare: mention.determiner == none
  is_definite: mention.determiner in ["the", "both", "such"] or mention.is_proximal or mention.first is PRP$
  is_one_term: mention.content_first == mention.last.term_first
  is_about_article: >-
    mention.head.stem in ["study", "paper", "work", "report", "article", "manuscript"] and mention.number == Sing
  has_complement: mention.last > mention.head and not mention.is_coordination
  is_quantity: >-
    mention.is_nominal and not mention.is_panel and (is_measure_with_unit(mention) or is_bare_numeric_term(mention))

  number:
    replace: true
    several: Plur if mention.is_coordination or mention.source == "citations"
    given-gene: Sing if mention.is_given_gene and not mention.is_one_term
    pronoun: (Plur if mention.head.lower in @plural-pronouns else Sing) if not mention.is_nominal
    plural: >-
      Plur if mention.head.stem != mention.head.lower and mention.head is not (NN or NNP)
      or mention.head is NNS and not mention.head.is_symbol or mention.head.form matches /[A-Z\d]s$/
    singular: Sing

  # The parser's named entities take genes for people and places.
  type:
    symbol: >-
      PRODUCT if mention.gene != none or mention.head.is_symbol or mention.biotype != Unsure
      and not mention.head.is_person_noun
  animacy:
    cited: Anim if mention.source == "citations"
    thing: Inan if mention.is_nominal and mention.type != PERSON and not mention.head.is_person_noun

  # The paper's forms of noun phrase.
  np_form:
    definite: Definite if mention.first.lower == "the"
    indefinite: >-
      Indefinite if mention.first.lower in ["a", "an", "all", "both", "any", "each", "every", "other"]
      and (mention.length > 1)
    demonstrative: Demonstrative if mention.first.lower in ["this", "that", "these", "those", "which", "whose", "its"]
    quantified: >-
      Quantified if mention.first.lower in ["one", "some", "several", "many"] or is_part_of_at_least(mention.first)
    proper: Proper if mention.gene != none
    other: Other

  # Keys

  # The text without determiners, hyphens, spaces, capitals and plural endings. "(A)" under Figure 2 is "Figure 2A".
  key:
    panel: concat(concat("figure", mention.head.caption.lower), mention.head.lower) if mention.is_panel
    phrase: join(mention.words(word.in_key).stem, "") if mention.is_nominal
  is_panel: >-
    mention.length == 1 and mention.head.form matches /^[A-Za-z]$/ and mention.head.caption != none
    and mention.head.paragraph - mention.head.caption.paragraph < 15
  string: join(mention.words.lower, " ") if mention.is_nominal
  base_key: >-
    join(between(mention.first, mention.head).words(word.in_key).stem, "") if mention.has_complement else mention.key
  with_next: concat(mention.key, mention.last.next.stem) if mention.is_repeated
  with_previous: concat(mention.first.previous.stem, mention.key) if mention.is_repeated
  heads: mention.head.term_key if mention.is_nominal and not mention.is_coordination
  content_words: mention.words(word.is_chunk_word and word == word.term_last).term_key
  modifiers: mention.words(word.is_chunk_word and word == word.term_last and word != mention.head).term_key

  # Abbreviations

  # The key of the short form that the mention introduces: "BMP4", or "ES cells" for "embryonic stem (ES) cells".
  short_form:
    following: mention.last.bracketed.term_key if mention.last.long_first == mention.content_first
    inserted: join(mention.words(is_in_short_form_key(word)).stem, "") if has_inserted_abbreviation(mention)
  # The "BMP4" in "bone morphogenetic protein 4 (BMP4)".
  is_gloss: >-
    mention.first.previous.previous.bracketed == mention.last and mention.first.previous.previous.long_first != none

  # Gene names and biotypes

  is_given_gene: >-
    mention.last.listed_first == mention.content_first
    or mention.last.is_annotated_gene and mention.last.ner_last == mention.last
    and mention.last.ner_first == mention.content_first
  is_gene_name:
    one-term: mention.is_one_term and mention.last.is_gene
    given: mention.is_given_gene
    learned: mention.string in @craft-gene-names and not mention.is_one_term
    abbreviated: mention.last.long_first == mention.content_first and mention.last.bracketed.is_gene
  # The gene that the mention is, or else the last that it names before its head.
  gene: >-
    mention.key if mention.is_gene_name and not mention.is_one_term and mention.gene_word == mention.last
    else mention.gene_word.gene_key
  gene_word:
    long-form: mention.last.bracketed if mention.is_gene_name and mention.last.long_first == mention.content_first
    name: mention.last if mention.is_gene_name
    named: last(between(mention.first, mention.head).words(word.is_gene)) if mention.is_nominal
  # How many times the article has now named that gene.
  gene_place: mention.gene_word.naming

  # The last genotype before the head, such as "+/-".
  genotype: >-
    last(between(mention.first, mention.head).words(word.signs != none)).signs
    if mention.is_nominal and not mention.is_coordination

  biotype:
    supertype: Supertype if mention.head.stem in @supertype-nouns
    subtype: Subtype if heads_one_of(mention, @subtype-nouns, @craft-subtype-nouns)
    gene: Gene if heads_one_of(mention, @gene-nouns, @craft-gene-nouns)
    product: Product if heads_one_of(mention, @product-nouns, @craft-product-nouns)
    part-of-a-gene: GenePart if heads_one_of(mention, @gene-part-nouns, @craft-gene-part-nouns)
    part-of-a-product: ProductPart if heads_one_of(mention, @product-part-nouns, @craft-product-part-nouns)
    variant: >-
      Variant if heads_one_of(mention, @variant-nouns, @craft-variant-nouns)
      or mention.head.is_gene and mention.head.term matches /[-+−–]\/|\/[-+−–]/
    # Mouse genes are written "Sox9", and their proteins "SOX9".
    gene-name: (Gene if mention.head.term matches /^[A-Z][a-z]{1,4}([\dA-Z]|$)/ else Product) if mention.is_gene_name
    other-biological: >-
      OtherBio if mention.is_organism or heads_one_of(mention, @other-biological-nouns, @craft-cell-nouns)
      or heads_one_of(mention, @craft-component-nouns, @craft-construct-nouns)
    unsure: Unsure
  # The noun phrases that the paper's corpus marks, and each one's place among them.
  is_biological: >-
    (mention.is_alone or mention.is_gene_name and mention.is_modifier)
    and (mention.biotype != Unsure or mention.gene != none)
  biological_place: occurrence(Biological if mention.is_biological)
  kind_of_thing: Organism if mention.is_organism else Cell if mention.is_cell else mention.biotype
  is_organism: heads_one_of(mention, @organism-nouns, @craft-organism-nouns)
  is_cell: mention.head.stem == "cell" or mention.head.lower in @craft-cell-nouns

predicates:
  heads_one_of(m, written, learned): m.head.stem in written or m.head.lower in learned
  # The gene SET is not the word "set", but "Wingless" is wingless and "SOX9" is Sox9.
  is_in_list(name): name in @gene-names or name matches /^[A-Z][a-z]|\d/ and lower(name) in @gene-names
  earliest_listed(end): >-
    between(end.term_behind.term_behind.term_behind.term_behind.term_first, end)
    .word(word == word.term_first and is_in_list(terms_between(word, end)))
  terms_between(start, end): join(between(start, end).words(word == word.term_last).term, " ")
  shortest_spelling(end): >-
    last(between(end.previous(word.is_break or word.starts_sentence), end).words(spells(word, end)))
  # Whether the letters in the brackets after `end` come in order in the words from `start`, beginning with its first.
  spells(start, end): >-
    end.position - start.position < 14 and start.is_chunk_word and start == start.term_first
    and has_short_form_letters_in_order(short_and_long_form_text(start, end))
  # "bmp4|bone morphogenetic protein 4"
  short_and_long_form_text(start, end): >-
    lower(concat(concat(end.bracketed.letters, "|"), join(between(start, end).form, " ")))
  # The first two to seven characters before the "|" recur in order after it, the first of them immediately.
  has_short_form_letters_in_order(text): >-
    text matches /^(\w)(\w)(\w?+)(\w?+)(\w?+)(\w?+)(\w?+)\w*+\|\1(?>.*?\2)(?>.*?\3)(?>.*?\4)(?>.*?\5)(?>.*?\6)(?>.*?\7)/
  # A distance in five steps, so that many pairs have the same features and are merged in training.
  coarse(n): n if n < 2 else 2 if n < 5 else 3 if n < 12 else 4

  # One term follows in brackets, alone or before a comma or semicolon.
  precedes_bracketed_term(word): >-
    word.next.form == "(" and word.next.next.term_last.next.form in [")", ",", ";"] and not word.is_break
  # From 2 to 12 characters with a letter among them, and not a word such as "Figure".
  has_abbreviation_shape(word): word.term matches /^(?=.*[^\W\d_]).{2,12}$/ and word.stem not in @displays
  # "embryonic stem (ES) cells", whose short form is "ES cells".
  has_inserted_abbreviation(mention): >-
    mention.content_first.in_long_form
    and mention.last.previous(word.opens_insertion and word.previous.long_first != none) > mention.first
  is_in_short_form_key(word): word.is_spelt and not word.is_determiner and not word.in_long_form and not word.is_break

  # A function word can do so only as a symbol or a capital letter: "protein kinase A".
  can_end_gene_name(word): >-
    word is not (DET or ADP or AUX or CCONJ or PRON) or word.is_symbol or word.form matches /^[A-Z]$/

  # "5 mg", "mg"
  is_measure_with_unit(mention): mention.head.lower in @units and (mention.content_first is NUM or mention.is_one_term)
  # "0.05", "3-4"
  is_bare_numeric_term(mention): mention.is_one_term and mention.head.term matches /^[\W\d]+$/
  is_part_of_at_least(word): >-
    word.lower == "least" and word.previous.lower == "at" or word.lower == "at" and word.next.lower == "least"

  # For the `misread-nouns` repair: a supposed verb follows a determiner or adjective, names a display, or has no
  # object or clause after it and is more often a noun in the article.
  is_likely_mistagged_noun(word): >-
    word.previous is (DET and det or PRP$ or JJ) or word.stem in @displays
    or word.next is not (DET or SCONJ or PRP$) and is_more_often_noun_than_verb(word)
  is_more_often_noun_than_verb(word): >-
    frequency(word.lower if word is (NOUN or PROPN or VERB)) > 2 * frequency(word.lower if word is VERB)
