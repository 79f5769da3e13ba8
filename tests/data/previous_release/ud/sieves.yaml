# The passes, from most to least precise. Each sees the entities that the earlier ones built.
# The examples and their parses, in examples.conllu, are model-written.

discourse:
  rules:
    same-speaker:
      when:
        both-i: anaphor.is_speaker and candidate.is_speaker
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[Ich]1 suche [meinen]1 Hut."  # German
        - "— [Ja]1 zostaję. — [Ja]2 wychodzę."  # Polish
    same-group:
      when:
        both-we: anaphor.is_speakers and candidate.is_speakers
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[Me]1 odotimme. Bussi unohti [meidät]1."  # Finnish
    same-addressee:
      when:
        both-you: anaphor.is_addressee and candidate.is_addressee
        same-voice: anaphor.voice == candidate.voice
        same-listener?: anaphor.head.addressee agrees with candidate.head.addressee
      examples:
        - "[Sen]1 geldin. [Seni]1 gördüm."  # Turkish
  search: {limit: 8}

exact-string:
  search: {limit: 8}
  rules:
    same-text:
      when:
        same-text: anaphor.string == candidate.string
        definite?: not anaphor.is_indefinite
      examples:
        - "[Der Zug]1 kam. [Der Zug]1 hielt."  # German
        - "[Ein Zug]1 kam. [Ein Zug]2 hielt."  # German

# The same words in another case, or with another article.
repeats:
  search: {limit: 4}
  when:
    not-nested: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
  rules:
    same-lemmas:
      when:
        same-lemmas: anaphor.lemma_string == candidate.lemma_string
        not-quantified: not anaphor.is_quantified or anaphor.is_marked_definite
        near?: anaphor.is_name or count(anaphor.content_words) > 1 or distance(anaphor, candidate) <= 10
      examples:
        - "[Stary most]1 runął. Szkoda [starego mostu]1."  # Polish
        - "[Tiltas]1 sugriuvo. Miestas atstatys [šį tiltą]1."  # Lithuanian
        - "[A könyvei]1 eltűntek. Megtaláltam [a könyveket]1."  # Hungarian: one owner, several things
    same-name:
      when:
        names: anaphor.is_name and candidate.is_name
        same-core: anaphor.heads == candidate.heads
        same-words: anaphor.name_words == candidate.name_words
        same-numbers?: anaphor.numbers agrees with candidate.numbers
        same-complement?: anaphor.name_complements agrees with candidate.name_complements
      examples:
        - "[Орлов]1 приехал. Мы встретили [профессора Орлова]1."  # Russian
    same-stem:
      when:
        same-stem: anaphor.name_stem == candidate.name_stem
        other-case: anaphor.head.core.feats.Case != candidate.head.core.feats.Case
        only-an-ending: abs(length(anaphor.heads) - length(candidate.heads)) <= 2
        alone: count(anaphor.name_words) == 1 and anaphor.is_first
        same-gender?: anaphor.gender agrees with candidate.gender
      examples:
        - "[Koskela]1 voitti. Kiitimme [Koskelaa]1."  # Finnish, with a name left unlemmatised
    initials:
      when:
        initials: anaphor.capital_letters == candidate.first_letters
      examples:
        - "[Česká národní banka]1 zasedala. [ČNB]1 mlčí."  # Czech

precise-constructs:
  search: {sentences: 0, direction: both}
  rules:
    apposition:
      when:
        appositive: anaphor.head is appos and anaphor.larger == none
        its-anchor: anaphor.head.parent.mention == candidate
        same-number?: anaphor.number agrees with candidate.number
      examples:
        - "[Lena]1, [die Ärztin]1, lachte."  # German
    copula:
      when:
        predicate: anaphor.is_predicate and anaphor.head has no child(Polarity=Neg)
        its-subject: anaphor.head.child(nsubj) == candidate.head
        whole-subject: candidate.larger == none
      examples:
        - "[Kari]1 er [sjefen]1."  # Norwegian
    relative-pronoun:
      when:
        relative: anaphor.head.is_relative
        modified-noun: anaphor.head.ancestor(acl).parent.mention == candidate
      examples:
        - "Znám [ženu, [která]1 zpívá]1."  # Czech

strict-head:
  anaphors: anaphor.is_first and not anaphor.is_pronoun and not anaphor.is_indefinite
  search: {order: tree, limit: 12}
  rules:
    head-words-modifiers:
      when:
        same-head: anaphor.head.core.key in candidate.entity.heads
        one-thing: not anaphor.is_coordination
        same-number?: anaphor.number agrees with candidate.number
        no-new-words?: anaphor.entity.content_words subset of candidate.entity.content_words
        same-modifiers?: anaphor.modifiers subset of candidate.modifiers
        not-nested?: not nested(anaphor, candidate)
        looks-known?: >-
          anaphor.is_name or anaphor.is_marked_definite
          or distance(anaphor, candidate) <= (5 if anaphor.is_subject else 2)
        near?: anaphor.is_name or distance(anaphor, candidate) < 12
      examples:
        - "Vi kjøpte [en gammel båt]1. [Båten]1 sank."  # Norwegian
        - "[Stary most]1 runął. [Nowy most]2 stoi."  # Polish

proper-head:
  anaphors: anaphor.is_name and anaphor.is_first
  candidates: candidate.is_name
  search: {limit: 12}
  rules:
    shorter-name:
      when:
        shared-word: anaphor.name_words overlaps candidate.name_words
        no-new-name: anaphor.name_words subset of candidate.entity.name_words
        same-numbers?: anaphor.numbers agrees with candidate.numbers
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "[Kovács Anna]1 nyert. Gratuláltunk [Kovácsnak]1."  # Hungarian, where the surname comes first

# Speakers are found once names have met, as only an entity's first mention looks for a shorter name.
quoted-speaker:
  anaphors: anaphor.is_speaker
  search: {direction: both}
  rules:
    reported-by:
      when:
        reporter: anaphor.head.reporter == candidate.head
        one-person?: candidate.number != Plur
      examples:
        - "«[Jeg]1 venter», sier [Kari]1."  # Norwegian

reflexives:
  anaphors: anaphor.is_pronoun and anaphor.head.is_reflexive and anaphor.person == Third
  search: {sentences: 0, direction: both}
  rules:
    own-subject:
      when:
        subject: anaphor.head.clause.subject == candidate.head
        whole-subject: candidate.larger == none
      examples:
        - "[Анна]1 винит [себя]1."  # Russian
    owner-is-subject:
      when:
        possessive: anaphor.head.is_possessive
        subject: anaphor.head.binder == candidate.head
        whole-subject: candidate.larger == none
      examples:
        - "[Petr]1 dal [Janovi]2 [svou]1 knihu."  # Czech
        - "[Aš]1 myliu [savo]1 miestą."  # Lithuanian

pronouns:
  anaphors: >-
    (anaphor.is_first or anaphor.entity.is_speaker and not anaphor.entity.is_nominal)
    and anaphor.person == Third and (anaphor.points_at_a_noun
    or anaphor.is_pronoun and (not anaphor.head.is_reflexive or anaphor.head.is_possessive))
  candidates: candidate.person == Third
  search: {order: tree, sentences: 3}
  prefer:
    recent: -2 * distance(anaphor, candidate)
    mentions-between: -0.15 * (anaphor.position - candidate.position)
    across-a-quotation-mark: -1 if anaphor.head.in_quotation != candidate.head.in_quotation
    subject: 2.5 if candidate.is_subject and not anaphor.points_at_a_noun
    object: 1 if candidate.is_object
    inside-a-phrase: -1 if candidate.head is nmod and not candidate.head.is_possessive
    conjunct: -2 if candidate.head is conj or candidate.larger != none
    already-a-pronoun: 2 if candidate.is_pronoun
    name: 1 if candidate.is_name
    topic: 0.3 * min(frequency(candidate.heads), 5)
    indefinite: -1 if candidate.is_indefinite
    no-noun: -4 if not (candidate.is_pronoun or candidate.head.is_relative or candidate.head is (NOUN or PROPN))
    parallel: 1 if anaphor.head.rel == candidate.head.rel
    own-subject: >-
      (-4 if anaphor.head.language_has_own_possessive else 2)
      if anaphor.head.is_possessive and anaphor.head.binder == candidate.head
    same-gender: 1 if anaphor.gender == candidate.gender
    animate: 1 if candidate.animacy == Anim and anaphor.gender != Neut
  rules:
    agreeing:
      when:
        not-nested: not nested(anaphor, candidate)
        number?: anaphor.entity.number agrees with candidate.entity.number
        gender?: anaphor.entity.gender agrees with candidate.entity.gender
        one-of-its-genders?: >-
          count(anaphor.head.possible_genders) < 2 or not anaphor.head.language_has_gender
          or anaphor.head.possible_genders agrees with candidate.head.possible_genders
        # Where nouns have gender, a neuter pronoun mostly stands for a clause, or for nothing.
        neuter-noun-nearby?: >-
          anaphor.gender != Neut or not anaphor.head.language_has_gender
          or candidate.gender == Neut and candidate.entity.is_nominal and distance(anaphor, candidate) <= 1
      examples:
        - "[Anna]1 traf [Paul]2. [Seine]2 Katze schlief."  # German: a masculine or neuter owner of a feminine thing
        - "[Jan]1 zamknął [swój]1 sklep. [Adam]2 kupił [jego]1 dom."  # Polish
        - "[Ayşe]1 geldi. [Ali]2 [onu]1 gördü."  # Turkish

# A pronoun that found nothing before it, in a phrase or clause that precedes the subject.
cataphora:
  anaphors: anaphor.is_first and anaphor.is_pronoun and anaphor.person == Third and not anaphor.head.is_reflexive
  candidates: candidate.is_nominal and candidate.larger == none
  search: {sentences: 0, direction: forward}
  rules:
    main-subject:
      when:
        subject: anaphor.head.fronted_in.child(nsubj) == candidate.head
        number?: anaphor.number agrees with candidate.number
        gender?: anaphor.entity.gender agrees with candidate.entity.gender
      examples:
        - "Vor [ihrer]1 Reise las [Petra]1 den Vertrag."  # German

# Learned: pairs that nearly always corefer.
lexical-pair:
  anaphors: anaphor.is_first
  search: {limit: 4}
  when:
    not-nested?: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
    third-person?: anaphor.person == Third and candidate.person == Third
  rules:
    strings:
      when:
        likely: string_pair(anaphor, candidate) >= tSPU
    heads:
      when:
        likely: head_pair(anaphor, candidate) >= tHPU
