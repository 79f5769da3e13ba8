# The Spanish passes: changes to those of the romance pack, and new ones. The examples are model-written.
# layout: 2 (keep this line in a copy: it tells that the copy extends romance)

discourse:
  rules:
    same-speaker:
      examples:
        - "[Yo]1 dejé [mi]1 abrigo en el tren y nadie [me]1 llamó."

repeats:
  rules:
    same-lemmas:
      when:
        refers?: not anaphor.is_indefinite or anaphor.head is not nmod and anaphor.number == Plur
      examples:
        - "Ayer abrió [un museo]1. Muchos vecinos visitaron [el museo]1."

precise-constructs:
  rules:
    apposition:
      examples:
        - "[Elena Soler]1, [la nueva alcaldesa]1, abrió la feria."
    relative-pronoun:
      examples:
        - "Vendieron [la casa [que]1 heredaron]1."
    bracketed:
      when:
        part: anaphor.head.is_bracketed_part
        its-name: anaphor.head.parent == candidate.head
        acronym: anaphor.head.is_all_capitals
      examples:
        - "Ayer se reunió [el Consejo Regional del Agua ([CRA]1)]1."

descriptions:
  prefer:
    speaking: 2 if candidate.is_speaking and anaphor.is_speaking
  rules:
    synonym:
      examples:
        - "Ayer firmaron [un acuerdo]1. [El pacto]1 durará tres años."
    person:
      when:
        no-other-post?: anaphor.complement == none or candidate.is_name
      examples:
        - "[Marta Vidal]1 visitó la fábrica. [La ministra]1 prometió ayudas."
    organisation:
      when:
        noun: anaphor.type == ORG and anaphor.number == Sing and anaphor.complement == none
        name: candidate.is_name and candidate.type agrees with ORG
      examples:
        - "[Iberdrola]1 subió los precios. [La compañía]1 culpa a la sequía."
    country:
      when:
        noun: anaphor.head.key in ["país", "nación"] and anaphor.number == Sing
        name: candidate.is_country
      examples:
        - "[Portugal]1 sufre una sequía. [El país]1 necesita lluvia."
    town:
      when:
        noun: anaphor.head.key in @town-nouns and anaphor.number == Sing and anaphor.complement == none
        name: candidate.is_name and candidate.type agrees with LOC and not candidate.is_country
        after-a-preposition: candidate.head.child(case).lower in ["en", "de", "a"]
      examples:
        - "La feria se celebra en [Sevilla]1. [La ciudad]1 espera muchos turistas."

pronouns:
  prefer:
    time: -4 if candidate.type == DATE
    first-conjunct: >-
      5 if anaphor.head.is_possessive and anaphor.head.parent is conj and anaphor.head.parent.parent == candidate.head
    animate: 2 if candidate.type == PERSON else 1 if candidate.type == ORG
  rules:
    agreeing:
      examples:
        - "[Lucía Marín]1 perdió [sus]1 llaves."
        - "[Pedro]1 compró [una mesa]2, pero no [la]2 ha usado."
        - "[María]1 vio a [Juan]2. [Él]2 estaba cansado."
        - "[Los vecinos]1 protestaron, pero nadie [les]1 respondió."

# Learned. It weighs what the hand-written sieves would do, and runs in their place.
ranked-nouns:
  before: reflexives
  anaphors: anaphor.is_nominal
  candidates: candidate.is_nominal
  when:
    not-nested: not nested(anaphor, candidate)
  rules:
    same-head:
      search: {limit: 6}
      when:
        same-head: anaphor.heads == candidate.heads
    drafted:
      search: {limit: 3}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    shared-name:
      search: {limit: 4}
      when:
        shared-word: anaphor.name_words overlaps candidate.name_words
    description:
      search: {sentences: 3, limit: 20}
      when:
        short: anaphor.is_short_description
        number: anaphor.number agrees with candidate.number
  classifier:
    learner: ranker
    replaces: [exact-string, repeats, strict-head, proper-head, descriptions]
    use: [basic-form, basic-distance, basic-wording]
    features:
      same-sense: anaphor.sense == candidate.sense
      speaking: mention.is_speaking
    threshold: 0.3
    trees: 120
    depth: 4
    smoothing: 20

ranked-pronouns:
  classifier:
    replaces: [pronouns]
