# Characters' names are settled first, over the whole book. Only these sieves may join two named entities.
same-style:
  before: discourse
  despite: [two-characters]
  # More than one candidate, so that a pruned mention doesn't cut the chain.
  search: {limit: 12}
  rules:
    same-title-and-name:
      when:
        same: anaphor.style == candidate.style
      examples:
        - "[Mr. Hale]1 bowed to [Mrs. Hale]2 and [Miss Hale]3. Then [Mr. Hale]1 left."

# One mention stands for each style of name. Of several that fit, the most used is taken.
other-styles:
  after: same-style
  despite: [two-characters]
  anaphors: occurrence(anaphor.style) == 1
  candidates: occurrence(candidate.style) == 1
  search: {direction: both, limit: 20}
  when:
    same-gender: anaphor.entity.character_gender agrees with candidate.entity.character_gender
    # A book that often says both "Tom" and "Mr. Hale" means two men, even if Tom is a Hale.
    not-two-of-a-family: >-
      anaphor.own_name != none or candidate.own_name == none
      or min(frequency(anaphor.style), candidate.name_start.times_written - candidate.name_start.times_before_a_name) < 25
  prefer:
    most-used: frequency(candidate.style)
  rules:
    given-name:
      when:
        same-name: anaphor.own_name == candidate.own_name
        same-rank: anaphor.station == candidate.station or anaphor.station == none and candidate.station == none
      examples:
        - "[Elizabeth Marsh]1 came in. “Sit down, [Lizzy]1,” said her aunt."
        - "[Lady Catherine]1 frowned at the window, and [Catherine]2 said nothing."
    bare-surname:
      when:
        same-family: anaphor.family_name == candidate.family_name
        bare: anaphor.title == none and anaphor.own_name == none
        a-man: candidate.character_gender != "Fem"
      examples:
        - "[Mrs. Hale]2 greeted [Mr. Hale]1. “Good morning,” said [Hale]1."
    title-and-surname:
      when:
        same-family: anaphor.family_name == candidate.family_name
        titled: anaphor.title != none and anaphor.own_name == none
        full-name: candidate.own_name != none
        same-title: anaphor.title agrees with candidate.title
        # With two sisters in the book, "Miss Marsh" could be either.
        only-one: >-
          frequency(concat(candidate.family_name, candidate.character_gender) if candidate.own_name != none)
          < 1.25 * frequency(concat(candidate.family_name, candidate.own_name))
        not-her-daughter: anaphor.married != Mrs or candidate.married == Mrs or frequency(anaphor.style) < 5
      examples:
        - "[John Hale]1 kept the mill. The town called him [Mr. Hale]1."

# LitBank links neither appositives nor predicates.
precise-constructs: remove
events: remove
demonstratives: remove
dislocation: remove
reporting-pronoun: remove
other-names: remove
named-topic: remove

# These inherited sieves get new examples, as theirs speak of things that LitBank doesn't mark.
exact-string:
  rules:
    same-text:
      examples: ["[The old sailor]1 was drunk. Nobody liked [the old sailor]1."]
strict-head-b:
  rules:
    head-words:
      examples: ["They found [a house that was made of stone]1. [The stone house]1 was empty."]
strict-head-c:
  rules:
    head-modifiers:
      examples: ["The town hired [a teacher]1. [This gloomy teacher]1 soon left."]
descriptions:
  rules:
    synonym: remove
pronouns:
  rules:
    agreeing:
      examples: ["[Mara Quist]1 lost [her]1 keys.", "[Anna]1 asked [Tom]2 to help [her]1."]

ranked-nominals:
  after: descriptions
  anaphors: anaphor.is_nominal or anaphor.is_place_word
  candidates: candidate.is_nominal or candidate.is_marked
  rules:
    same-text:
      search: {limit: 3}
      when:
        same-text: anaphor.string == candidate.string
    same-head:
      search: {limit: 8}
      when:
        same-head: anaphor.head.core.key == candidate.head.core.key
    drafted:
      search: {limit: 2}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    description:
      search: {sentences: 8, limit: 20}
      when:
        definite: anaphor.is_definite and anaphor.may_be_marked or anaphor.is_place_word
        marked: candidate.is_marked
  classifier:
    learner: ranker
    replaces: [exact-string, relaxed-string, strict-head, strict-head-b, strict-head-c, proper-head, relaxed-head,
      descriptions]
    use: [form, syntax, topic, character, distance, overlap]
    match: head
    threshold: 0.35

ranked-pronouns:
  after: far-pronouns
  anaphors: anaphor.is_pronoun and anaphor.person == Third and unresolved(anaphor)
  candidates: candidate.person == Third and (candidate.is_marked or candidate.may_be_marked or candidate.is_pronoun)
  rules:
    nearby:
      search: {sentences: 10, limit: 18}
      when:
        possible: anaphor.gender agrees with candidate.stated_gender
    same-pronoun:
      search: {limit: 2}
      when:
        same: anaphor.pronoun_family == candidate.pronoun_family
    drafted:
      search: {limit: 2}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
    ahead:
      search: {sentences: 0, direction: forward, limit: 2}
      when:
        someone: candidate.is_character
  classifier:
    learner: ranker
    replaces: [cataphora, pronouns, far-pronouns]
    use: [form, syntax, topic, character, distance, binding]
    match: head
    trees: 300
    learning-rate: 0.08
    threshold: 0.3

# Who speaks, and to whom.
ranked-speech:
  after: ranked-pronouns
  anaphors: anaphor.person != Third and not anaphor.narrates and anaphor.is_first
  rules:
    same-voice:
      search: {limit: 3}
      when:
        same: anaphor.pronoun_family == candidate.pronoun_family and anaphor.voice == candidate.voice
    earlier-speech:
      search: {limit: 8}
      when:
        speech: candidate.person != Third
        not-another-speakers-you: not are_unrelated_addressees(anaphor, candidate)
    someone:
      search: {direction: both, limit: 8}
      when:
        a-person: candidate.person == Third and candidate.animacy == Anim or candidate.narrates
    reported:
      search: {direction: both, limit: 1}
      when:
        reporter: anaphor.head.reporter == candidate.head
    drafted:
      search: {direction: both, limit: 2}
      when:
        drafted: anaphor.draft_first == candidate.draft_first
  classifier:
    learner: ranker
    replaces: [discourse/same-group, quoted-speaker, conversation, speaker-and-another, shared-we, vocatives]
    use: [form, syntax, topic, character, distance, speech, dialogue]
    match: head
    threshold: 0.2

# What is left without a name, such as "her mother ... she", may still be someone who is met elsewhere.
ranked-strays:
  after: ranked-speech
  anaphors: >-
    anaphor.is_first and not anaphor.entity.is_character and anaphor.animacy == Anim
    and (anaphor.is_pronoun or anaphor.is_definite or anaphor.draft_size > 1)
  when:
    same-gender: anaphor.entity.stated_gender agrees with candidate.entity.stated_gender
  rules:
    character:
      search: {direction: both, limit: 6}
      when:
        named: candidate.is_character and anaphor.number != Plur
    someone:
      search: {direction: both, limit: 10}
      when:
        a-person: candidate.animacy == Anim and anaphor.number agrees with candidate.number
  classifier:
    learner: ranker
    use: [form, topic, character, distance, entities]
    match: head
    trees: 150
    depth: 5
    threshold: 0.2
