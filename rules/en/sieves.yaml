# The English passes, from most to least precise. Where the ud pack has a sieve of the same name, these are changes
# to it. In examples, spans with the same number corefer, those with different numbers don't, and ¶ is a blank line.

discourse:
  rules:
    same-speaker:
      examples:
        - "[I]1 left [my]1 coat on the train and nobody called [me]1."
        - '[Edith]1 said, "[I]1 never saw the letter. ¶ "[I]1 was abroad that year."'
    same-group:
      examples:
        - "[We]1 lost [our]1 way."
    same-addressee:
      examples:
        - "If [you]1 hurry, [you]1 will catch [your]1 train."

exact-string:
  rules:
    same-text:
      when:
        same-owner?: anaphor.possessor.mention.person not in [First, Second] or anaphor.voice == candidate.voice
      examples:
        - "[The night train]1 was full. Nobody liked [the night train]1."
        - "[A storm]1 hit the coast. A week later [a storm]2 hit the hills."

repeats: remove

relaxed-string:
  after: exact-string
  anaphors: anaphor.is_first and anaphor.is_definite
  search: {limit: 8}
  rules:
    same-text-to-head:
      when:
        same-text: anaphor.string_to_head == candidate.string_to_head
        one-thing: not anaphor.is_coordination and not candidate.is_coordination
        no-new-complement?: anaphor.complement == none or anaphor.complement.key == candidate.complement.key
        no-new-clause?: not anaphor.has_defining_clause
        no-mere-relation?: anaphor.head.key not in @relational-nouns
        same-numbers?: anaphor.numbers agrees with candidate.numbers
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "They paid [the farmer who found the coins]1. [The farmer]1 bought a tractor."

precise-constructs:
  rules:
    apposition:
      when:
        appositive: anaphor.head.is_apposition and anaphor.larger == none
        no-address: not (anaphor.is_name and candidate.is_name and (anaphor.type == LOC or candidate.type == LOC))
      examples:
        - "[Nina Holt]1, [the new mayor]1, opened the fair."
    copula:
      when:
        no-mere-quality?: anaphor.is_definite or anaphor.type == PERSON or candidate.is_name
        no-pointer?: not candidate.is_demonstrative and candidate.head.lower != "it"
      examples:
        - "[Nina Holt]1 is [the new mayor]1."
    relative-pronoun:
      examples:
        - "They thanked [the nurse [who]1 had stayed]1."
    role:
      when:
        role: anaphor.source == "roles"
        its-name: anaphor.head.parent.mention == candidate
      examples:
        - "They met [[biologist]1 Nina Holt]1. [The biologist]1 showed them a beetle."

short-forms:
  after: precise-constructs
  search: {limit: 4}
  rules:
    acronym:
      when:
        initials: anaphor.acronym == candidate.initials
      examples:
        - "[The Northern Rail Authority]1 raised fares. Riders blame [the NRA]1."
        - "[The Department of Motor Vehicles (DMV)]1 is closed. [The DMV]1 opens on Monday."
    spelt-out:
      when:
        initials: anaphor.initials == candidate.acronym
      examples:
        - "[The WHO]1 met today. [The World Health Organization]1 has a new plan."
    demonym:
      when:
        same-nation: anaphor.nation == candidate.nation
        near?: distance(anaphor, candidate) < 3
      examples:
        - "[Russia]1 closed the border. [The Russians]1 gave no reason."

strict-head:
  anaphors: anaphor.is_first and anaphor.may_repeat
  rules:
    head-words-modifiers:
      replace: true
      when:
        same-head: anaphor.heads in candidate.entity.heads
        no-new-words?: anaphor.content_words subset of candidate.entity.content_words
        same-modifiers?: anaphor.modifiers subset of candidate.modifiers
        not-nested?: not nested(anaphor, candidate)
        same-number?: anaphor.number agrees with candidate.number
        no-mere-relation?: >-
          anaphor.head.key not in @relational-nouns or anaphor.is_proximal and distance(anaphor, candidate) < 3
        same-possessor?: >-
          anaphor.possessor == none or anaphor.possessor.key == candidate.possessor.key or candidate.possessor is PROPN
        no-new-clause?: not anaphor.has_defining_clause
        whole-place-name?: >-
          not (anaphor.type == LOC and anaphor.is_name and candidate.is_name) or anaphor.name == candidate.name
          or anaphor.head.key in @place-nouns
        no-name-for-a-noun?: not (anaphor.is_name and anaphor.is_bare and candidate.is_common)
        near?: anaphor.is_name or candidate.is_definite or distance(anaphor, candidate) < 12
      examples:
        - "[The county water board]1 met. [The board]1 approved the dam."
        - "[The north gate]1 is open and [the south gate]2 is shut."
        - "He left [New Mexico]1 for [Mexico]2."
        - "[The poet Keats]1 died young. [The poet Shelley]2 drowned."
        - "Tom loves [his wife]1. Bill loves [his wife]2."

# The modifiers may come from any mention of the entity.
strict-head-b:
  after: strict-head
  anaphors: anaphor.is_first and anaphor.may_repeat
  search: {order: tree, limit: 12}
  rules:
    head-words:
      when:
        same-head: anaphor.heads in candidate.entity.heads
        modified: anaphor.modifiers != none
        no-new-words?: anaphor.content_words subset of candidate.entity.content_words
        same-number?: anaphor.number agrees with candidate.number
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "They found [a box that was made of tin]1. [The tin box]1 was empty."

# "This" and "these" may add new words.
strict-head-c:
  after: strict-head-b
  anaphors: anaphor.is_first and anaphor.is_common and anaphor.is_proximal
  search: {order: tree, sentences: 6}
  rules:
    head-modifiers:
      when:
        same-head: anaphor.heads in candidate.entity.heads
        same-modifiers?: anaphor.modifiers subset of candidate.modifiers or candidate.modifiers == none
        same-number?: anaphor.number agrees with candidate.number
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "The town built [a tunnel]1. [This costly tunnel]1 is leaking."

proper-head:
  when:
    not-nested?: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
    same-numbers?: anaphor.numbers agrees with candidate.numbers
    same-places?: anaphor.places agrees with candidate.places
  rules:
    shorter-name: remove
    same-surname:
      when:
        same-head: anaphor.surname == candidate.surname
        a-person: anaphor.type == PERSON or candidate.type == PERSON
        no-other-type?: anaphor.type agrees with PERSON or anaphor.length == 1
        same-gender?: anaphor.entity.gender agrees with candidate.entity.gender
      examples:
        - "[Helen Marsh]1 wrote the report. [Dr. Marsh]1 was praised."
        - "[Priya Raman]1 joined in May. [Raman]1 leads the team."
        - "[Anna Berg]1 sued [Karl Berg]2. [She]1 won."
        - "[Mr. Hale]1 met [Mrs. Hale]2 at the station."
    first-name:
      when:
        first-name: anaphor.surname == candidate.first_name
        alone: count(anaphor.name_words) == 1
      examples:
        - "[Helen Marsh]1 wrote the report. Everyone thanked [Helen]1."
    full-name-later:
      when:
        first-name: anaphor.first_name == candidate.surname
        alone: count(candidate.name_words) == 1
      examples:
        - "[Helen]1 came in late. [Helen Marsh]1 was never on time."
    same-name:
      when:
        same-head: anaphor.surname == candidate.surname
        same-words: anaphor.name_words == candidate.name_words
        no-new-complement?: anaphor.complement == none or candidate.complement != none
      examples:
        - "They sailed to [Lisbon]1. They loved [sunny Lisbon]1."

relaxed-head:
  after: proper-head
  anaphors: anaphor.is_first and anaphor.is_name and not anaphor.is_modifier
  candidates: candidate.is_name
  search: {limit: 8}
  rules:
    word-of-a-name:
      when:
        head-in-name: anaphor.surname in candidate.name_words
        no-new-words?: anaphor.content_words subset of candidate.entity.content_words
        same-type?: anaphor.type agrees with candidate.type
        no-place?: anaphor.type != LOC and candidate.type in [ORG, PERSON]
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "[Harvard University]1 rejected the plan. [Harvard]1 has other ideas."

# Another noun for the same thing.
descriptions:
  after: relaxed-head
  anaphors: >-
    anaphor.is_first and anaphor.is_common and (anaphor.determiner == "the" or anaphor.is_proximal)
    and anaphor.complement == none
  search: {order: tree, sentences: 4}
  when:
    not-nested: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
    plain?: anaphor.modifiers == none or anaphor.is_proximal
  prefer:
    topic: min(frequency(candidate.heads), 8)
    recent: -distance(anaphor, candidate)
  rules:
    country:
      when:
        word: anaphor.head.key in ["country", "nation"]
        name: candidate.name in @countries
      examples:
        - "They toured [Portugal]1. [The country]1 was having a dry year."
    place:
      when:
        word: anaphor.head.key in ["city", "town", "island", "village", "capital"]
        name: candidate.is_name and (candidate.type == LOC or candidate.type == none and candidate.is_bare)
        no-country: candidate.name not in @countries
      examples:
        - "They toured [Lisbon]1. [The city]1 was full of visitors."
    organisation:
      when:
        word: anaphor.head.key in ["company", "firm", "organization", "organisation", "agency", "band", "team", "club"]
        name: candidate.is_name and candidate.type == ORG
      examples:
        - "[Acme Corporation]1 lost money. [The company]1 blamed the weather."
    person:
      when:
        word: anaphor.head.key in ["man", "woman", "boy", "girl", "guy", "lady"]
        someone: candidate.is_name and anaphor.gender == candidate.gender
        just-before?: distance(anaphor, candidate) == 1
      examples:
        - "[Peter]1 fell off the wall. [The boy]1 was not hurt."
    synonym:
      when:
        same-sense: anaphor.sense == candidate.sense
      examples:
        - "They rented [a film]1. [The movie]1 was dull."

events:
  after: descriptions
  anaphors: anaphor.is_first and anaphor.is_common and anaphor.is_proximal and anaphor.number == Sing
  candidates: candidate.is_verb
  search: {sentences: 2}
  rules:
    verb-and-noun:
      when:
        same-stem: anaphor.head.event == candidate.head.event
        not-its-own-clause: anaphor.head.parent != candidate.head and not nested(anaphor, candidate)
      examples:
        - "The bank [announced]1 a loss. [This announcement]1 shook the market."

# Speakers are found once names have met, as only an entity's first mention looks for a matching name.
quoted-speaker:
  after: events
  rules:
    reported-by:
      when:
        one-person?: candidate.can_speak
      examples:
        - "“[I]1’m done,” [Lena]1 said, closing [her]1 laptop."
        - '[Nora]1 looked up. "[I]1 am late," [she]1 said.'

conversation:
  after: quoted-speaker
  anaphors: anaphor.is_first and anaphor.is_pronoun
  search: {direction: both, limit: 4}
  rules:
    # These two need an input that names its speakers.
    named-listener:
      when:
        you: anaphor.is_addressee
        speaks-too: anaphor.listener == candidate.named_speaker
      examples:
        - "{Cy} Hello. {Ann > Bo} [I]1 saw [you]2 there. {Bo > Ann} [I]2 never saw [you]1."
    speaker-by-name:
      when:
        same-letters: anaphor.speaker_letters == candidate.name_letters
      examples:
        - "{Host} [Ann Lee]1 is here today. {Ann Lee} [I]1 am glad to come."
    said-to:
      when:
        you: anaphor.is_addressee
        hearer: anaphor.head.reporter.hearer == candidate.head
        someone?: candidate.animacy != Inan
      examples:
        - '[Nora]1 told [Paul]2, "[I]1 will call [you]2 tomorrow."'
    said-together:
      when:
        we: anaphor.is_speakers
        reporter: anaphor.head.reporter == candidate.head
        several?: candidate.number == Plur and candidate.larger == none
      examples:
        - '"[We]1 are closing," said [the owners]1.'
    answering:
      when:
        you: anaphor.is_addressee and anaphor.listener == none
        spoke-before: anaphor.previous_turn.reporter == candidate.head
        one-person?: candidate.can_speak
      examples:
        - '"[I]1 am late," said [Nora]1. ¶ "[I]2 can drive [you]1," said [Paul]2.'
    answering-i:
      when:
        you: anaphor.is_addressee and anaphor.listener == none
        spoke-before: anaphor.previous_turn == candidate.turn
        i: candidate.is_speaker
      examples:
        - '"[I]1 am cold." ¶ "[You]1 should wear a coat."'
    opening:
      when:
        you: anaphor.is_addressee and anaphor.listener == none and anaphor.previous_turn == none
        speaks-next: anaphor.next_turn.reporter == candidate.head
        no-third-speaker: not are_different_names(anaphor.head.reporter, anaphor.next_turn.next(word.starts_turn).reporter)
        one-person?: candidate.can_speak
      examples:
        - '"Where are [you]1 going?" asked [Tom]2. ¶ "Home," [Susan]1 said.'
    taking-turns:
      when:
        unattributed: anaphor.is_unattributed_speaker
        two-turns-back: anaphor.turn_before_last.reporter == candidate.head
      examples:
        - '"The shop is shut," said [Tom]1. ¶ "Try again," said [Susan]2. ¶ "[I]1 have tried twice."'
    taking-turns-i:
      when:
        unattributed: anaphor.is_unattributed_speaker
        two-turns-back: anaphor.turn_before_last == candidate.turn
        i: candidate.is_speaker
      examples:
        - '"[I]1 am tired." ¶ "[I]2 am not." ¶ "Then [I]1 will stay here."'

speaker-and-another:
  after: conversation
  anaphors: anaphor.is_speakers and anaphor.is_first
  search: {sentences: 1}
  rules:
    we:
      when:
        and-i: candidate.includes_speaker
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[Tom and I]1 missed the bus, so [we]1 walked."

# Needs an input that names its speakers.
shared-we:
  after: conversation
  anaphors: anaphor.is_speakers and anaphor.is_first and anaphor.voice == anaphor.head.speaker
  search: {sentences: 3}
  rules:
    said-by-another:
      when:
        we: candidate.is_speakers and candidate.voice == candidate.head.speaker
      examples:
        - "{Cy} Hello. {Ann} [We]1 are late. {Bo} [We]1 can still run."

vocatives:
  after: shared-we
  anaphors: anaphor.is_vocative and anaphor.larger == none
  search: {sentences: 0, direction: both}
  rules:
    you:
      when:
        you: candidate.is_addressee
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[Maria]1, [you]1 are late again."

reflexives:
  rules:
    own-subject:
      examples:
        - "[Omar]1 phoned [Felix]2 and thanked [him]2. Later [Omar]1 blamed [himself]1."
        - "[Anna]1 persuaded [Tom]2 to introduce [himself]2."

cataphora:
  before: pronouns
  anaphors: anaphor.is_pronoun and anaphor.person == Third and (anaphor.head.is_possessive or anaphor.is_subject)
  candidates: not candidate.is_pronoun and candidate.larger == none
  search: {sentences: 0, direction: forward}
  rules:
    main-subject:
      when:
        subject: anaphor.head.fronted_in.child(nsubj) == candidate.head
        fits: fits(anaphor, candidate)
        number?: anaphor.number == candidate.number
        gender?: anaphor.entity.gender agrees with candidate.entity.gender
        animacy?: anaphor.entity.animacy agrees with candidate.entity.animacy
      examples:
        - "Before [she]1 signed, [Petra Lind]1 read the lease twice."

pronouns:
  anaphors: anaphor.is_pronoun and anaphor.person == Third and unresolved(anaphor)
  candidates: >-
    candidate.person == Third and not candidate.is_verb and candidate.source != "roles"
    and not candidate.head.is_relative
  # Candidates are tried from the highest score down. One that scores below 0 is not tried.
  least-score: 0
  prefer:
    replace: true
    start: 4
    # Distance
    sentences-between: -3 * distance(anaphor, candidate)
    mentions-between: -0.1 * (anaphor.position - candidate.position)
    other-paragraph: -1 if anaphor.head.paragraph != candidate.head.paragraph and anaphor.head.speaker == none
    across-a-quotation-mark: -2 if anaphor.head.in_quotation != candidate.head.in_quotation
    # The candidate's place in its sentence
    subject: (1 if candidate.is_indefinite else 2) if candidate.is_subject
    object: 1 if candidate.is_object
    possessor: 1 if candidate.head.is_possessive
    inside-a-phrase: -1 if candidate.head is nmod and not candidate.head.is_possessive
    modifier: -3 if candidate.is_modifier
    conjunct: -2 if candidate.head is conj or candidate.larger != none
    predicate: -1 if candidate.is_predicate
    # What the candidate is
    already-a-pronoun: 2 if candidate.is_pronoun
    pointed-at: 1 if candidate.is_demonstrative else 1.5 if candidate.is_proximal
    topic: 0.4 * min(frequency(candidate.heads), 5)
    long: -1 if candidate.complement != none
    bare: -1 if candidate.is_common and candidate.is_bare and candidate.number == Sing
    time: -4 if candidate.is_time
    relation: -2 if candidate.head.key in @relational-nouns
    quantity: -3 if candidate.head is (NUM or DET or ADJ or SYM)
    # How the two fit
    parallel: 1 if anaphor.head.rel == candidate.head.rel
    same-verb: 1 if anaphor.head.parent.key == candidate.head.parent.key
    own-subject: 3 if anaphor.head.is_possessive and anaphor.head.clause_subject == candidate.head
    past-own-subject: >-
      -3 if anaphor.head.is_possessive and anaphor.animacy != Anim and anaphor.head.clause_subject < anaphor.head
      and distance(anaphor, candidate) > 0
    person: 3 if anaphor.animacy == Anim and candidate.animacy == Anim
    same-gender: 2 if anaphor.animacy == Anim and anaphor.gender == candidate.gender
    people: (3 if anaphor.is_agent else 1) if anaphor.number == Plur and candidate.animacy == Anim
    group: -3 if anaphor.number == Plur and candidate.number == Sing
    thing-acting: >-
      -3 if anaphor.is_agent and anaphor.head.parent.key in @human-verbs
      and candidate.animacy == Inan and not candidate.is_group
    it-for-a-name: -2 if anaphor.gender == Neut and candidate.is_name and candidate.type == none
    do-it: -3 if anaphor.is_object and anaphor.head.parent.key == "do" and candidate.is_nominal
  rules:
    agreeing:
      when:
        fits: fits(anaphor, candidate)
        number?: >-
          anaphor.number agrees with candidate.number or anaphor.number == Plur
          and (candidate.is_group or candidate.is_anyone and anaphor.head.clause_subject == candidate.head)
        animacy?: anaphor.entity.animacy agrees with candidate.entity.animacy
        not-the-speaker?: anaphor.head.reporter != candidate.head and not candidate.entity.narrates
      examples:
        - "[Mara Quist]1 lost [her]1 keys."
        - "[Ines and Tomas]1 missed the ferry, so [they]1 walked."
        - "[The bridge]1 is shut. [It]2 is clear that [it]1 needs repair."
        - "[Felix]1 sold [[his]1 car]2. [It]2 was rusty."
        - "[A customer]1 lost [their]1 card."
        - "[The window]1 broke. [It]2 was John who paid."
        - "[Anna]1 asked [Tom]2 to help [her]1."

# "He" and "she" nearly always have an antecedent, however far back.
far-pronouns:
  after: pronouns
  anaphors: anaphor.is_pronoun and anaphor.gender in [Masc, Fem] and unresolved(anaphor)
  search: {sentences: 25}
  rules:
    same-gender:
      when:
        gender: anaphor.gender == candidate.gender
        not-nested: not nested(anaphor, candidate)
      examples:
        - "[Anna]1 sat down. Rain fell. Cars passed. A door banged. The lamp went out. [She]1 waited."

demonstratives:
  after: far-pronouns
  anaphors: anaphor.is_demonstrative and anaphor.is_first
  search: {sentences: 1}
  rules:
    plural:
      when:
        both-plural: anaphor.number == Plur and candidate.number == Plur and candidate.person == Third
        argument?: candidate.is_subject or candidate.is_object or candidate.head is obl
      examples:
        - "The box held [old letters]1. [These]1 were burned."
    repeated:
      when:
        same-word: anaphor.head.lower == candidate.head.lower
        pronoun: candidate.is_demonstrative
      examples:
        - "[That]1 is new. I like [that]1."

# "..., he said" goes on with whoever the narration was just about.
reporting-pronoun:
  before: cataphora
  anaphors: anaphor.is_he_or_she and unresolved(anaphor) and anaphor.head.previous(word.opens_quotation).attributed_to == anaphor.head
  search: {sentences: 2}
  rules:
    last-subject:
      when:
        just-before: anaphor.head.previous(word.opens_quotation).last_narrated_subject == candidate.head
        same-paragraph: anaphor.head.paragraph == candidate.head.paragraph
        someone: candidate.is_name and candidate.type == PERSON and anaphor.gender agrees with candidate.likely_gender
      examples:
        - 'Rovers beat [Ian Shaw]1. [Carl Dunn]2 was pleased. "[He]1 had no chance," [he]2 said.'

# "My uncle, he never locks the door."
dislocation:
  before: reflexives
  anaphors: anaphor.is_pronoun and anaphor.person == Third and anaphor.head is nsubj and anaphor.head.previous.form == ","
  search: {sentences: 0}
  rules:
    fronted-phrase:
      when:
        same-clause: anaphor.head.parent == candidate.head.parent
        bare-phrase: candidate.is_nominal and candidate.head is (obl:unmarked or nsubj or dislocated) and not candidate.is_time
        just-before: candidate.last.next == anaphor.head.previous and candidate.first.starts_sentence
        definite: candidate.is_definite and candidate.head.key not in @relational-nouns
        agreeing: anaphor.number == candidate.number and anaphor.animacy agrees with candidate.animacy
      examples:
        - "[That cake you baked]1, [it]1 was delicious."

# The classifiers. Each stands in for hand-written sieves, whose links it sees as advice.
ranked-nominals:
  after: events
  anaphors: anaphor.is_nominal and anaphor.source != "roles"
  candidates: candidate.person == Third and not candidate.head.is_relative and candidate.source != "roles"
  when:
    no-contrast: >-
      anaphor.contrasts overlaps candidate.contrasts or not contrast(anaphor.contrasts) overlaps contrast(candidate.contrasts)
    no-other-place: >-
      not (anaphor.name in @place-names and candidate.name in @place-names and anaphor.surname == candidate.surname)
      or anaphor.name == candidate.name
  rules:
    same-text:
      search: {limit: 4}
      when:
        same-text: anaphor.string == candidate.string
    same-head:
      search: {limit: 10}
      when:
        same-head: anaphor.head.core.key == candidate.head.core.key
    drafted:
      search: {limit: 3}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    part-of-a-name:
      search: {limit: 6}
      when:
        shared-word: anaphor.name_words overlaps candidate.name_words
    broader-noun:
      search: {limit: 5}
      when:
        definite: anaphor.is_definite
        broader: anaphor.heads in candidate.broader
    description:
      search: {sentences: 4, limit: 25}
      when:
        definite: anaphor.is_definite and not anaphor.is_name
        noun: not candidate.is_verb or anaphor.is_proximal
  classifier:
    learner: ranker
    replaces: [exact-string, relaxed-string, strict-head, strict-head-b, strict-head-c, proper-head, relaxed-head,
      descriptions, events]
    use: [form, syntax, topic, document, distance, overlap]
    trees: 350
    learning-rate: 0.08
    smoothing: 25
    threshold: 0.25

# A second name that the text itself gives to something.
other-names:
  after: ranked-nominals
  anaphors: anaphor.is_nominal and anaphor.larger == none and anaphor.head.is_capitalised
  candidates: candidate.is_name
  rules:
    alias:
      search: {sentences: 0}
      when:
        bearer: anaphor.head.bearer == candidate.head
        name: anaphor.is_name and not anaphor.head.is_title and not anaphor.head.is_person_noun
        used-again: anaphor.entity.size > 1
      examples:
        - "[Bombay]1 was renamed Mumbai in 1995. [Mumbai]1 is still growing."

# "The singer", "the chipmaker", "the drug": a new noun as the subject, for the name that the last sentence was about.
named-topic:
  after: other-names
  anaphors: anaphor.is_first and (anaphor.is_new_description or anaphor.is_age) and anaphor.is_main_subject
  candidates: candidate.is_main_subject and candidate.is_bare_name
  search: {sentences: 1}
  when:
    one-voice: anaphor.voice == candidate.voice
  rules:
    person:
      when:
        epithet: anaphor.head.key in @epithet-nouns or anaphor.is_age
        someone: (candidate.type == PERSON or candidate.likely_gender != none and candidate.type != LOC) and count(candidate.name_words) > 1
        same-gender: anaphor.gender agrees with candidate.likely_gender
      examples:
        - "[Marta Keane]1 opened a show in Dublin. [The sculptor]1 has worked there for years."
    company:
      when:
        word: anaphor.is_company_noun
        no-place: candidate.type != LOC and not candidate.has_given_name and not candidate.has_title
      examples:
        - "[Velmar]1 cut its forecast. [The carmaker]1 blamed tariffs."
    product:
      when:
        word: anaphor.head.key in @product-nouns
        no-agent: not candidate.is_agent or candidate.head.parent has no child(obj)
        no-place: candidate.type != LOC and not candidate.has_given_name and not candidate.has_title
      examples:
        - "[Tessera]1 was launched in March. [The app]1 has a million users."

ranked-speech:
  after: named-topic
  anaphors: anaphor.is_speakers or anaphor.is_addressee
  rules:
    same-voice:
      search: {limit: 10}
      when:
        same: anaphor.pronoun_family == candidate.pronoun_family and anaphor.voice == candidate.voice
    nearby:
      search: {sentences: 6, limit: 6}
      when:
        speech: candidate.person != Third
        not-another-speakers-you: not are_unrelated_addressees(anaphor, candidate)
    drafted:
      search: {limit: 2}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    group:
      search: {sentences: 2, limit: 5}
      when:
        we: anaphor.is_speakers
        several: candidate.is_nominal and (candidate.number == Plur or candidate.is_group)
  classifier:
    learner: ranker
    replaces: [discourse/same-group, discourse/same-addressee, shared-we]
    use: [form, syntax, topic, document, distance, speech]
    trees: 100
    depth: 4
    threshold: 0.35

ranked-pronouns:
  after: demonstratives
  anaphors: (anaphor.is_pronoun and anaphor.person == Third or anaphor.is_demonstrative) and unresolved(anaphor)
  candidates: candidate.person == Third and not candidate.head.is_relative and candidate.source != "roles"
  rules:
    nearby:
      search: {sentences: 4, limit: 30}
      when:
        no-verb: not candidate.is_verb or anaphor.is_demonstrative
    same-pronoun:
      search: {limit: 2}
      when:
        same: anaphor.pronoun_family == candidate.pronoun_family
    drafted:
      search: {limit: 2}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    ahead:
      search: {sentences: 0, direction: forward, limit: 4}
      when:
        someone: anaphor.is_pronoun and anaphor.gender != Neut and candidate.is_name
  classifier:
    learner: ranker
    replaces: [pronouns, far-pronouns, demonstratives]
    use: [form, syntax, topic, document, distance, binding, clauses]
    match: head
    partial: true
    trees: 500
    learning-rate: 0.08
    smoothing: 25
    threshold: 0.3
