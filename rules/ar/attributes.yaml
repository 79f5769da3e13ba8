# What the other files say about words and mentions. Where an attribute has cases, the first with a value counts.

predicates:
  # Normalisation. It drops vowels, tatweel, Quranic signs and marks of direction, and gives one spelling to the letters
  # that writers and keyboards confuse. Word lists go through it too, so they can be spelt as usual. A text or regular
  # expression that is compared with a normalised word must be written normalised: ا for أ, ي for ى and ئ, ه for ة.
  plain(text): "translate(text, 'أإآٱىیئؤةک٠١٢٣٤٥٦٧٨٩`\
    \u0640\u064B\u064C\u064D\u064E\u064F\u0650\u0651\u0652\u0653\u0654\u0655\u0656\u0657\u0658\u0659\u065A\u065B\
    \u065C\u065D\u065E\u065F\u0670\u06D6\u06D7\u06D8\u06D9\u06DA\u06DB\u06DC\u06DD\u06DE\u06DF\u06E0\u06E1\u06E2\
    \u06E3\u06E4\u06E5\u06E6\u06E7\u06E8\u06E9\u06EA\u06EB\u06EC\u06ED\u061C\u200C\u200D\u200E\u200F',
    'اااايييوهك0123456789')"
  from_buckwalter(text): >-
    translate(replace(text, /(?<=Y)`|_\d+$/, ""),
    "'|>&<}{`AbptvjHxd*rzs$SDTZEgfqklmnhwYyFNKaui~o^#@_.,[+-0123456789", "ءآأؤإئااابةتثجحخدذرزسشصضطظعغفقكلمنهوىي")
  # OntoNotes writes form#lemma#unvowelled#vowelled, with a hyphen on the side where a clitic attaches.
  first_field(text): replace(text, /^-(?=[^#])|(?<=.)-?#.*|(?<=.)-$/, "")
  listed(w, list): w.key in plain(list)

  # Whether a third-person pronoun can stand for a mention. Plurals that are not people take the feminine singular.
  can_stand_for(pronoun, other): >-
    singular_pronoun_agrees(pronoun, other) or pronoun.agreement == Dual and other.takes_dual
    or plural_pronoun_agrees(pronoun, other)
  singular_pronoun_agrees(pronoun, other): >-
    pronoun.agreement == MascSing and other.takes_masculine_singular
    or pronoun.agreement == FemSing and other.takes_feminine_singular
  plural_pronoun_agrees(pronoun, other): >-
    pronoun.agreement == MascPlur and other.takes_masculine_plural
    or pronoun.agreement == FemPlur and other.takes_feminine_plural
  fits(verb, noun): >-
    verb is not (Person=1 or Person=2) and (verb.agreement == FemSing and noun.own_number == Plur
    or verb.own_gender agrees with noun.own_gender and verb.own_number agrees with noun.own_number)
  inside(a, b): b.first <= a.first and a.last <= b.last

  # Forms of words

  has_elided_alif(w): >-
    w.letters in ["ل", "له"] and w is (DET or PROPN)
    or w is Definite=Def and w.letters matches /^ل/ and (w.letters matches /^لل/ or not w.lemma matches /^[لl]/)
  # هم, هما and هن are spelt alike whether they are free or attached.
  is_free_homograph_of_clitic(pronoun): >-
    pronoun.letters matches /^ه(م|ما|ن)$/
    and (pronoun.starts_sentence or pronoun.previous is (CCONJ or PUNCT) or pronoun is Case=Nom)
  # Each vowel may have nunation, and a shadda or a Quranic sign after it.
  case_from_final_vowel(noun): >-
    Nom if ends_in_damma(noun) else Gen if ends_in_kasra(noun) else Acc if ends_in_fatha(noun)
  ends_in_damma(w): w.form matches /[\u064C\u064F][\u0651\u06D6-\u06ED]*$/
  ends_in_kasra(w): w.form matches /[\u064D\u0650][\u0651\u06D6-\u06ED]*$/
  ends_in_fatha(w): w.form matches /(\u064B\u0651?[اى]?|\u064E)[\u0651\u06D6-\u06ED]*$/
  is_inflecting_pronoun(w): w.is_personal_pronoun or w.is_relative or w.is_demonstrative
  number_from_pronoun_form(pronoun): >-
    Dual if has_dual_pronoun_form(pronoun) else Plur if has_plural_pronoun_form(pronoun) else Sing
  has_dual_pronoun_form(w): w.letters matches /ما$|[ذت]ان$|^(هذين|هاتين|اللذين|اللتين)$/
  has_plural_pronoun_form(w): w.letters matches /(هم|هن|كم|كن|نا|نحن|تم|تن|ذين|لاء|ييك|ليك|اتي)$/ and w.letters != "انا"
  gender_from_pronoun_form(pronoun): >-
    Fem if pronoun.letters matches /(^|ايا)(ها|هي|هن|كن)$|تي$|^(هذه|تلك|هات..)$/
    else Masc if pronoun.letters matches /(^|ايا)(ه|هو|هم|كم)$|ذي$|ذين$|^(هذا|ذلك|ذاك)$/
  # Digits other than 1 or a year, or the word for ten, a hundred, a thousand or a million.
  is_counting_numeral(w): w.letters matches /^(?!(1|19\d\d|20\d\d)$)\d[\d,]*$|^(عشره?|ما?يه|الف|مليون)$/
  is_tens_numeral(w): w.letters matches /^(عشر|ثلاث|اربع|خمس|ست|سبع|ثمان|تسع)[وي]ن$/

  # Subjects and relative clauses, without a tree

  is_followed_by_noun(verb): verb.after_verb.is_noun and verb.after_verb.sentence == verb.sentence
  is_possible_nominative(noun): noun.grammatical_case agrees with Nom and not noun.is_idle and not noun.is_time
  # If the verb has a topic before it, the noun after it must be marked as nominative.
  accepts_postverbal_subject(verb): >-
    agrees_with_postverbal_noun(verb) and (verb.subject_before == none or verb.after_verb.grammatical_case == Nom)
  agrees_with_postverbal_noun(verb): >-
    verb.own_gender != Fem or verb.after_verb.own_gender != Masc or verb.after_verb.own_number == Plur
  # No other verb and no relative pronoun is between the topic and the verb.
  has_topic_in_clause(verb): >-
    verb.previous(word.is_topic).sentence == verb.sentence
    and not verb.previous(VERB or word.is_relative) > verb.previous(word.is_topic)
  # A clause that describes an indefinite noun has no relative pronoun.
  antecedent_of_asyndetic_relative(verb): >-
    verb.before_verb.phrase_noun
    if verb is VERB and not verb.before_verb.phrase_noun.is_definite and verb.before_verb.sentence == verb.sentence

  # Subjects in a VP of CoNLL-2012 input

  is_subject_of_inna(noun): noun.parent.is_inna and noun == noun.parent.child(child.phrase == NP)
  is_first_possible_subject(noun): >-
    noun.could_be_subject and noun == noun.parent.child(child.phrase == NP and child.could_be_subject)
  has_preverbal_noun_phrase(verb): verb has child(child.phrase == NP and child.parent_phrase == S and child < verb)

  # Emphasis and names

  is_emphasis_noun(w): w.key in ["نفس", "انفس", "ذات", "كل", "جميع", "كلا", "كلتا", "وحد"]
  depends_on_definite_noun(w): >-
    w.parent < w and w.parent.is_definite and w is (nmod or appos or amod or det or dep) and w has no child(case)
  follows_definite_noun_in_same_case(w): >-
    w.previous.phrase_noun.is_determined and w.grammatical_case agrees with w.previous.grammatical_case
  # It has no preposition, and no punctuation before it.
  is_close_nominal_dependent(w): >-
    w is (appos or nmod or flat) and w has no child(case) and w.left_edge.previous is not PUNCT
  can_introduce_name(noun): noun.is_person_noun or listed(noun, @naming-nouns)

  # Pronouns and their antecedents

  # المدينة for ها in "تطوير المدينة وحمايتها".
  is_genitive_of_first_conjunct(other, pronoun): >-
    pronoun.head.coordinated_with.genitive == other.head
    or pronoun.head.before_conjunction == other.last and other.is_genitive
  is_agent_of_own_active_verb(other, pronoun): >-
    pronoun.head.own_clause.agent == other.head and pronoun.head.own_clause is (VERB and not Voice=Pass)
  # The object of one of the listed prepositions can be the verb's subject: "أخذه معه".
  is_object_disjoint_from_subject(w): >-
    w.is_verbs_object
    or w.previous is ADP and w is not nmod and w.previous.letters not in ["مع", "لدي", "حول", "امام", "وراء", "خلف"]

words:
  # Spelling

  letters: lower(plain(first_field(word.form) if translate(word.form, "#-", "") != word.form else word.form))
  # After ل the article loses its alif.
  spelling: concat("ا", word.letters) if word.previous.letters == "ل" and has_elided_alif(word) else word.letters
  # The lemma, without vowels or the article.
  key:
    replace: true
    none-given: replace(word.spelling, /^ال(?!له$)(?=..)/, "") if word.lemma == word.lower
    transliterated: >-
      plain(from_buckwalter(word.lemma)) if word.lemma matches /^[!-~]*[A-Za-z][!-~]*$/
      and lower(word.lemma) != word.lower
    given: lower(plain(word.lemma))

  # Kinds of word. Treebanks differ in their tags and features, so the closed classes are also known by their forms.

  has_tree: word.deprel != none
  is_article: word is DET and word.spelling in ["ال", "ل"]
  is_personal_pronoun: >-
    word is PRON and (word is PronType=Prs or word.feats.PronType == none
    and word.letters matches /^(ايا)?(ه|ها|هما|هم|هن|ك|كما|كم|كن|ي|ني|نا)$|^(هو|هي|انا|نحن|انت(ما?|ن)?)$/)
  is_relative:
    replace: true
    definite-form: >-
      word is (PRON or DET or PART or SCONJ) and word.letters matches /^ا?ل(ذي|تي|ذين|ل?[ذت][اي]ن|لاتي|لواتي|لايي)$/
    relative-feature: word is PronType=Rel
    ma-or-man: word is PRON and word.letters in ["ما", "من"] and word is not PronType=Int
  is_demonstrative: >-
    word is (PRON or DET) and word.letters matches /^(هذ[اه]|ذلك|ذاك|تلك|هولاء|اولي?يك|هذ[اي]ن|هات[اي]ن)$/
    or word is PronType=Dem
  is_attached: >-
    word.is_personal_pronoun and not word.letters matches /^(هو|هي|انا|نحن|انت|ايا)/
    and not is_free_homograph_of_clitic(word)
  # Some analyses split a verb's ending off as a pronoun.
  is_subject_ending: >-
    word.is_personal_pronoun and word.previous is VERB and word.letters matches /^(وا?|ون|ان?|تا|ن|ت|تم|تمو|تما|تن|ين)$/
  is_possessive: word.is_attached and word.previous is (NOUN or PROPN) and not word.starts_sentence
  # The Prague treebank tags names as X.
  is_proper: word is PROPN or word is (X and not Abbr=Yes) and word.letters matches /^[^\W\d]{2}/
  is_noun: word is NOUN or word.is_proper
  is_time: word.key in plain(@time-nouns) or word.spelling in plain(@time-nouns)
  is_quantifier: listed(word, @quantifiers)
  is_self: word.key in ["نفس", "انفس", "ذات"] and word.next.is_attached
  is_reflexive: word.is_attached and word.previous.is_self
  # إن and its sisters, which take their subject as an attached pronoun.
  is_inna: >-
    word is not (NOUN or PROPN or PRON) and word.letters in ["ان", "لان", "بان", "كان", "لكن", "لعل", "ليت"]
    and word is not (VERB or AUX)

  # State and case

  has_article: >-
    word.previous.is_article or word.spelling matches /^ال../ and (word.spelling matches /^الال/
    or not word.key matches /^ال/)
  has_nunation: word.is_noun and word.form matches /[\u064B-\u064D]/
  # The first term of an idafa.
  is_construct: >-
    word is (NOUN or PROPN and Definite=Def) and not word.has_article and not word.has_nunation
    and word is not Definite=Ind and word.genitive != none
  genitive: word.genitive_in_tree if word.has_tree else word.genitive_by_word_order
  genitive_in_tree: >-
    word.child(child > word and (child is (nmod or flat) or child.is_attached) and child has no child(case)
    and child.left_edge.previous == word)
  genitive_by_word_order: word.next_nominal if not word.next.starts_sentence and word.precedes_possible_genitive
  precedes_possible_genitive:
    pronoun: word.next.is_attached
    noun: word.next_nominal.is_noun and word.next_nominal.grammatical_case agrees with Gen
    name: word.next.is_proper and word.next.grammatical_case != Nom
  next_nominal: >-
    word.next.next if word.next.is_article or word.next.is_demonstrative and word.next.next.has_article else word.next
  grammatical_case:
    feature: word.feats.Case
    sound-plural: (Nom if word.letters matches /ون$/) if word.is_noun and word is Number=Plur
    vowel: >-
      case_from_final_vowel(word)
      if word.is_noun and not (word is (Number=Plur or Number=Dual) and word.letters matches /[يا]ن$|ات$/)
  is_determined: >-
    word.has_article or word.is_proper or word is PRON or word is Definite=Def and not word.is_construct
    and not word.has_nunation
  # An idafa is as definite as its last term.
  is_definite: >-
    word.is_determined or word.is_construct and (word.genitive.is_determined or word.genitive.is_construct
    and (word.genitive.genitive.is_determined or word.genitive.genitive.is_construct))
  before_phrase: word.previous.previous if word.previous.is_article else word.previous

  # Gender and number

  own_number:
    pronoun: >-
      number_from_pronoun_form(word)
      if word.feats.Number == none and word.key not in ["ما", "من"] and is_inflecting_pronoun(word)
    feature: word.feats.Number
    # Some analyses mark only the dual and the plural.
    unmarked: Sing if word.is_proper or word.feats.Gender != none
    ending: Plur if word is NOUN and word.letters matches /...ات$/
  own_gender:
    pronoun: >-
      gender_from_pronoun_form(word)
      if word.is_personal_pronoun and not word.is_subject_ending or word.is_relative or word.is_demonstrative
    feature: word.feats.Gender
  # The agreement that a pronoun, a verb or an adjective shows.
  agreement: >-
    Dual if word.own_number == Dual
    else (FemPlur if word.own_gender == Fem else MascPlur) if word.own_number == Plur
    else FemSing if word.own_gender == Fem else MascSing if word.own_gender == Masc
  own_person:
    feature: First if word is Person=1 else Second if word is Person=2 else Third if word is Person=3
    form: >-
      (Third if word.letters matches /^(ايا)?ه/ else Second if word.letters matches /^(ايا)?ك|^انت/ else First)
      if word.is_personal_pronoun
  # A word that agrees with this noun, and so tells what the noun's own features may not.
  witness: >-
    word.child((amod and ADJ or child.is_demonstrative) and child.agreement != none) if word.has_tree
    else word.next_nominal if word.next_nominal is ADJ and not word.next.starts_sentence
  governing_verb: >-
    (word.parent if word is nsubj and word.parent is VERB) if word.has_tree else word.own_clause
    if word.own_clause.subject_after == word else word.next(VERB) if word.next(VERB).subject_before == word
  # After a number above ten a noun is singular in form: "20 شخصا".
  is_counted: >-
    word is NOUN and not word.has_article and not word.starts_sentence
    and (is_counting_numeral(word.previous) or is_tens_numeral(word.previous))
  has_feminine_ending: >-
    word.is_noun and (word.letters matches /ه$|..ات$/ or word.next.is_attached and word.key matches /ه$/)

  # For CoNLL-2012 input, whose tags don't mark a broken plural or a subject.
  stem: replace(word.spelling, /^ال(?=..)|[هتايء]+$/, "")
  has_lemma: word.lemma != word.lower and word.lemma != word.letters
  is_spelt_as_lemma: word is NOUN and word.has_lemma and word.stem == replace(word.key, /^ال(?=..)|[هتايء]+$/, "")
  is_broken_plural: word is NOUN and word.has_lemma and not word.is_spelt_as_lemma and not word.xpos matches /_DU|NNS/
  could_be_subject: >-
    not word.is_personal_pronoun and word.grammatical_case agrees with Nom and not word.is_time
    and word.own_verb.could_take_subject
  own_verb: word.parent if word.parent is VERB else word.parent.child(VERB)
  # The features that a tag gives. A reduced tag gives few, so the word's affixes are also tested.
  case_from_xpos:
    nominative: '"Case=Nom" if word.xpos matches /_NOM/'
    accusative: '"Case=Acc" if word.xpos matches /_ACC(?!GEN)/'
    genitive: '"Case=Gen" if word.xpos matches /_GEN/'
  state_from_xpos:
    indefinite: '"Definite=Ind" if word.xpos matches /CASE_INDEF/'
    definite: '"Definite=Def" if word.xpos matches /^(DET\+|DT\+?[NJ])/'
  gender_from_xpos:
    feminine: '"Gender=Fem" if word.xpos matches /FEM|[:_V][23]?F[SDP]?(\+|_|$)/'
    perfect-suffix: '"Gender=Fem" if word.xpos matches /^VB[DN]/ and word.letters matches /..ت$/'
    imperfect-prefix: '"Gender=Fem" if word.xpos == "VBP" and word.letters matches /^س?ت/'
    masculine: '"Gender=Masc" if word.xpos matches /MASC|[:_V][23]?M[SDP]?(\+|_|$)/ or word.xpos matches /^VB/'
  number_from_xpos:
    dual: '"Number=Dual" if word.xpos matches /_DU|[:_V][23]?[MF]?D(\+|_|$)/'
    plural: '"Number=Plur" if word.xpos matches /_PL|[:_V][123]?[MF]?P(\+|_|$)/ or word.is_broken_plural'
    sound-plural: '"Number=Plur" if word.xpos matches /NNP?S/ and word.letters matches /(ات|ون|و)$/'
    plural-verb: '"Number=Plur" if word.xpos matches /^VB/ and word.letters matches /(وا|ون)$/'
    dual-suffix: '"Number=Dual" if word.xpos matches /NNS/ and word.letters matches /(ان|تين|تا|تي)$/'
    singular: '"Number=Sing" if word.xpos matches /_SG|[:_V][123]?[MF]?S(\+|_|$)|^VB/ or word.is_spelt_as_lemma'
  person_from_xpos:
    first: '"Person=1" if word.xpos matches /[:_V]1[SP]/'
    second: '"Person=2" if word.xpos matches /[:_V]2/'
    third: '"Person=3" if word.xpos matches /[:_V]3|^VB/'
  pronoun_type_from_xpos:
    demonstrative: '"PronType=Dem" if word.xpos matches /DEM_PRON|^DT$/'
    relative: '"PronType=Rel" if word.xpos matches /REL_PRON/'
    interrogative: '"PronType=Int" if word.xpos matches /INTERROG_PRON/'
    personal: '"PronType=Prs" if word is PRON and word.xpos != "WP"'
  voice_from_xpos: '"Voice=Pass" if word.xpos matches /_PASS|^VBN/'
  has_placeholder_lemma:
    lemma-column: word.lemma matches /(?i)^(clitics|default|none|nolemma)$/
    word-column: word.form matches /(?i)^[^#]+#(clitics|default|none|nolemma)?#/
  # The relation of a word to the head of the NP that it is in.
  relation_in_noun_phrase:
    demonstrative: det if word.is_demonstrative and word.next.parent != word
    numeral: nummod if word is NUM and word.phrase == none
    pronoun-or-prepositional-phrase: nmod if word is PRON and word.phrase != SBAR or word.phrase == PP
    relative-clause: acl:relcl if word.phrase in [SBAR, S]
    adjective: amod if word is ADJ or word.phrase == ADJP
    rest-of-name: flat if word is PROPN and word.phrase == none and word.previous is PROPN
    idafa: >-
      nmod if word.leftmost.previous == word.parent and word.parent is (NOUN or NUM) and not word.parent.has_article
    apposition: appos if word.phrase in [NP, PRN] or word is PROPN
    other: nmod

  # Clauses. Without a tree, word order stands in for it.

  sentence_start: word if word.starts_sentence else word.previous(word.starts_sentence)
  is_punctuated: word.previous(PUNCT) != none or word.next(PUNCT) != none
  # Vowelled text without punctuation or trees, as scripture is.
  is_in_verses: >-
    not word.has_tree and not word.is_punctuated and word.previous(VERB and word.form matches /[\u064B-\u0652]/) != none
  heads_clause: word is VERB or word has child(nsubj or cop) or word is (root or acl or ccomp or advcl or csubj)
  own_clause: word.ancestor(ancestor.heads_clause) if word.has_tree else word.previous(VERB)
  # The nearest clause above with a subject of its own; or the verb that a sentence's opening phrase leads up to.
  main_clause: >-
    word.ancestor(ancestor.overt_subject != none) if word.has_tree
    else word.next(VERB) if word.is_before_first_verb and word.sentence_opens_with_preposition
  is_before_first_verb: word.next(VERB).sentence == word.sentence and not word.previous(VERB) >= word.sentence_start
  sentence_opens_with_preposition: >-
    word.sentence_start is ADP or word.sentence_start is (CCONJ or PART) and word.sentence_start.next is ADP
  # The word that stands for this one's phrase in its clause.
  top_phrase: word if word.parent.heads_clause else word.ancestor(ancestor.parent.heads_clause)
  clause_before: (word.parent if word is conj) if word.has_tree else word.previous(VERB) if word.before_verb is CCONJ
  reporting_clause: >-
    word.own_clause.own_clause if word.has_tree and word.role is nsubj
    else word.own_clause if not word.has_tree and word.previous.is_inna

  overt_subject: >-
    word.child(nsubj and not child.is_relative) if word.has_tree
    else (word.subject_after otherwise word.subject_before) if word is VERB
  subject_after: >-
    word.after_verb if is_followed_by_noun(word) and word.could_take_subject and is_possible_nominative(word.after_verb)
    and accepts_postverbal_subject(word)
  could_take_subject: word is not (Person=1 or Person=2 or Number=Plur or Number=Dual)
  after_verb: word.next.next_nominal if word.next.is_attached else word.next_nominal
  subject_before: word.previous(word.is_topic) if has_topic_in_clause(word) and word is not (Person=1 or Person=2)
  is_topic: >-
    (word.is_noun or word.is_personal_pronoun) and (word.before_phrase.is_inna or word.is_definite
    and (word.starts_sentence or word.before_phrase.starts_sentence and word.before_phrase is CCONJ))
  is_overt_subject: word is nsubj or not word.has_tree and (word.is_topic or word.own_clause.subject_after == word)
  # A verb often leaves its subject unspoken. It is then the noun that the clause describes, or the last one that fits.
  agent:
    overt: word.overt_subject
    described: word.clause_describes if fits(word, word.clause_describes) and not word.has_resumptive_object
    shared: word.main_clause.overt_subject if word.has_tree and word.agreement agrees with word.main_clause.agreement
    masculine: word.previous(word.subject_agreement == MascSing) if word.agreement == MascSing and word is Person=3
    feminine: word.previous(word.subject_agreement == FemSing) if word.agreement == FemSing and word is Person=3
  # In "رسالة كتبتها" the noun is the object, though it would fit as the subject too.
  has_resumptive_object: >-
    word.next.is_attached and word.next.agreement == word.agreement and word.clause_describes is NOUN
    and not word.clause_describes.is_person_noun and not word.next.is_subject_ending
  subject_agreement: word.governing_verb.agreement if not word.is_relative

  # The noun that this word describes, if it heads a relative clause, and the same for a word anywhere in the clause.
  clause_describes: word.clause_describes_in_tree if word.has_tree else word.clause_describes_by_word_order
  clause_describes_in_tree: >-
    word.parent if word is acl and word has no child(mark and child.letters in ["ل", "كي", "لكي", "ان", "حتي"])
  clause_describes_by_word_order: >-
    word.before_verb.relative_to if word is VERB and word.before_verb.is_relative
    else antecedent_of_asyndetic_relative(word)
  described: >-
    word.ancestor(ancestor.clause_describes != none).clause_describes if word.has_tree else word.described_by_word_order
  described_by_word_order: >-
    word.own_clause.clause_describes
    if not word.previous(PUNCT) > word.own_clause and word.own_clause.sentence == word.sentence
  before_verb: word.previous(not AUX and not (PART and word.letters in ["لا", "لم", "لن", "قد", "س", "سوف"]))
  phrase_noun: word if word.is_noun else word.previous(word.is_noun) if word is ADJ
  relative_to: word if not word.modifies_phrase else word.previous_agreeing_noun
  previous_agreeing_noun: >-
    word.previous_plural_noun if word.own_number == Plur
    else word.previous_feminine_or_plural_noun if word.own_gender == Fem else word.previous_masculine_noun
  previous_plural_noun: word.previous(word.is_noun and word.own_number == Plur)
  previous_feminine_or_plural_noun: >-
    word.previous(word.is_noun and (word.own_gender == Fem or word.has_feminine_ending or word.own_number == Plur))
  previous_masculine_noun: word.previous(word.is_noun and word.own_gender != Fem and word.own_number != Plur)
  # "ما تقوله", wherever the tree puts ما.
  free_relative: >-
    word.own_clause.before_verb
    if word.own_clause.before_verb.is_relative and word.own_clause.before_verb.letters in ["ما", "من"]

  # Pronouns

  possessed: word.previous if word.is_possessive
  # What the possessed noun is coordinated with: its head in a tree, and otherwise the word before و.
  coordinated_with: >-
    word.possessed.parent if word.possessed is conj else word.possessed.parent.parent if word.possessed.parent is conj
    and word.possessed.parent.genitive == word.possessed
  before_conjunction: word.possessed.previous.previous if not word.has_tree and word.possessed.previous is CCONJ
  is_verbs_object: word.is_attached and word.previous is VERB and not word.is_subject_ending or word is (obj or iobj)
  # ضمير الفصل: "الهدف هو السلام".
  is_copula: word.is_personal_pronoun and not word.is_attached and word.parent.child(nsubj) < word
  opens_a_gloss: >-
    not word.is_attached and word.previous is CCONJ and (word.parent if word.has_tree else word.next_nominal) is NOUN
  # التوكيد: "الوزير نفسه", "الدول كلها".
  is_emphatic: >-
    is_emphasis_noun(word) and word.next.is_attached
    and (depends_on_definite_noun(word) if word.has_tree else follows_definite_noun_in_same_case(word))
  # "دول عدة، منها مصر", "بما فيها", "وغيرها": the pronoun is a whole, of which a part is named.
  names_a_whole:
    after-bayna-or-ghayr: word.previous.letters in ["بين", "غير"]
    after-quantifier: word.previous.is_quantifier and not word.previous.is_emphatic
    after-bima-fi: word.previous.letters == "في" and word.previous.previous.letters in ["ما", "من", "بما", "بمن"]
    after-partitive-min: >-
      word.previous.letters == "من"
      and (word.previous.previous is (PUNCT or CCONJ or NUM) or word.previous.previous.is_quantifier)
  # Whether a pronoun here may take up the phrase that it is in.
  resumes: >-
    word.described < word or word.ancestor(amod or ccomp and ADJ) < word and word.previous is ADP
    or word.previous.is_emphatic or word.names_a_whole and word.previous.letters in ["بين", "في", "من"]

  # Names

  # "الرئيس أوباما", "وزير الخارجية كيري" and "مدينة دمشق" are one mention each, whatever the tree's relation.
  titled_name: word.titled_name_in_tree if word.has_tree else word.titled_name_by_word_order
  titled_name_in_tree: >-
    word.child(child > word and child.is_proper and is_close_nominal_dependent(child) and child.can_follow_title)
  titled_name_by_word_order: >-
    word.next_name_after_title
    if word.phrase_end.is_proper and word.next_name_after_title <= word.phrase_end and can_introduce_name(word)
  next_name_after_title: word.next(word.is_proper and word.follows_title)
  can_follow_title:
    apposed-to-common-noun: word is appos and not word.parent.is_proper
    after-naming-noun: word.follows_naming_noun and word.previous == word.parent
    after-person-noun: >-
      word.parent.is_person_noun and not word.is_place
      and not (word.parent.is_construct and word.parent.genitive == word)
  follows_title: >-
    word.continues_phrase and not word.previous.is_proper
    and (not word.previous.is_construct or word.follows_naming_noun)
  follows_naming_noun: listed(word.previous, @naming-nouns) and not word.is_given_name
  is_person_noun: word is (NOUN or PROPN) and listed(word, @person-nouns)
  is_given_name: word.is_proper and (word.letters in plain(@male-names) or word.letters in plain(@female-names))
  is_country: >-
    word.is_proper and (word.spelling in plain(@countries) or word.spelling in plain(@masculine-countries))
  is_place: word.is_country or word.is_proper and (word.spelling in plain(@cities) or word.ner in [GPE, LOC])
  # "بن سلمان" is not سلمان, and "عبد الله" is also written as one word.
  is_name_prefix: >-
    word.letters in ["بن", "ابن", "بنت", "عبد", "ابو", "ابي", "ابا", "ال"] and word.next.is_noun and not word.is_article
  name_part: >-
    concat(word.previous.letters, word.letters) if word.previous.is_name_prefix else word.spelling
    if not word.is_name_prefix
  # A common noun that starts a name: "جامعة القاهرة".
  is_institution: word.is_proper and word.genitive != none and word.genitive is not (flat or X)
  # The Prague treebank may hang a given name from the family name.
  name_head: word.titled_name otherwise (word if word.is_proper)
  name_start: word.name_head.left_edge if word.name_head.left_edge is X else word.name_head
  name_end: word.next(not word.next.continues_name) if word.next.continues_name else word
  continues_name: >-
    not word.starts_sentence and (word.previous.is_name_prefix and word.is_noun
    or word.previous.is_proper and (word.is_proper or word.is_name_prefix) and word.is_tied_to_previous)
  is_tied_to_previous: >-
    word.is_tied_to_previous_in_tree if word.has_tree
    else word.grammatical_case agrees with word.previous.grammatical_case
  is_tied_to_previous_in_tree: >-
    word is flat or word is X and word.previous is X and (word.parent == word.previous or word.previous.parent == word)

mentions:
  has_tree: mention.head.has_tree
  is_coordination:
    without-tree: >-
      not mention.has_tree and mention.head.phrase_end < mention.last and mention.head.phrase_end.next is CCONJ
  is_nominal: mention.head.is_noun or mention.head is DET and mention.head.is_quantifier or mention.is_coordination
  is_name: mention.head.name_start != none and not mention.is_coordination
  is_common: mention.head is NOUN and not mention.is_name and not mention.is_coordination
  is_indefinite: mention.is_common and not mention.head.is_definite
  is_quantified: >-
    mention.head.is_quantifier or mention.head has child(child < mention.head and (child.is_quantifier
    or child is nummod))
  is_bare: mention.is_common and count(mention.content_words) == 1 and not mention.is_possessed
  is_possessed: mention.head.genitive.is_attached or mention.head.genitive.genitive.is_attached
  is_subject: >-
    mention.head.role is nsubj or mention.head.is_overt_subject or mention.head.is_subject_ending
    or not mention.has_tree and mention.head.grammatical_case == Nom
  is_object: mention.head.role.is_verbs_object or not mention.has_tree and mention.is_placed_as_object
  is_placed_as_object: >-
    mention.head.grammatical_case == Acc
    or mention.head.grammatical_case == none and mention.is_nominal and mention.is_in_object_position
  is_in_object_position: >-
    not mention.head.is_overt_subject
    and mention.first.previous in [mention.head.own_clause, mention.head.own_clause.subject_after.phrase_end]
  is_genitive: mention.is_nominal and mention.is_second_term_of_idafa
  is_second_term_of_idafa:
    in-tree: mention.head.parent.genitive == mention.head and not mention.head.parent.is_quantifier
    by-word-order: >-
      not mention.has_tree and mention.first.previous.is_construct and not mention.first.previous.is_quantifier
  is_third_pronoun: mention.is_pronoun and mention.person == Third
  # The noun that carries the features: الطلاب in "بعض الطلاب".
  noun: mention.head.genitive if mention.head.is_quantifier and mention.head.genitive.is_noun else mention.head

  person:
    replace: true
    pronoun: mention.head.own_person if mention.is_pronoun
    other: Third
  number:
    replace: true
    coordination: (Dual if mention.is_pair else Plur) if mention.is_coordination
    one-of: Sing if mention.head.key in ["احد", "احدي"]
    counted: Plur if mention.noun.is_counted
    own: mention.noun.own_number
    agreeing: mention.noun.witness.own_number if mention.noun.witness.agreement != FemSing
    ending: Sing if mention.noun.has_feminine_ending
    learned: learned_number(mention)
  is_pair: >-
    mention.is_coordination and mention.head.own_number != Plur and (count(mention.head.children(conj)) == 1
    and mention.head.child(conj).own_number != Plur or not mention.has_tree)
  gender:
    replace: true
    closed-class: mention.head.own_gender if not mention.is_nominal
    coordination: (Masc if mention.head.own_gender == Masc) if mention.is_coordination
    place: (Masc if mention.head.spelling in plain(@masculine-countries) else Fem) if mention.head.is_place
    verb-of-a-name: mention.head.governing_verb.own_gender if mention.head.is_proper and mention.head.own_number == Sing
    feature: mention.noun.own_gender
    agreeing: mention.noun.witness.own_gender if mention.noun.own_number != Plur
    given-name: >-
      (Fem if mention.head.letters in plain(@female-names) else Masc if mention.head.letters in plain(@male-names))
      if mention.head.is_proper
    listed: Masc if listed(mention.noun, @masculine-nouns) else Fem if listed(mention.noun, @feminine-nouns)
    ending: Fem if mention.noun.has_feminine_ending
    verb: mention.head.governing_verb.own_gender if mention.has_tree and mention.head.own_number != Plur
    learned: learned_gender(mention)
    unmarked: Masc if mention.noun is NOUN and not mention.is_coordination
  animacy:
    replace: true
    pronoun: Anim if mention.is_pronoun and (mention.person != Third or mention.number == Plur)
    recognised: (Anim if mention.type == PERSON else Inan) if mention.type != none
    place: Inan if mention.head.is_place
    listed: Anim if mention.noun.is_person_noun or mention.head.is_given_name or mention.head.key == "من"
    sound-plural: >-
      Anim if mention.noun.own_number == Plur and mention.noun.letters matches /..[وي]ن$/ and mention.noun.key != "سنه"
      and not mention.noun.key matches /ن$/
    plural-agreement: Anim if mention.noun.witness.own_number == Plur or mention.head.governing_verb.own_number == Plur
    singular-agreement: Inan if mention.noun.own_number == Plur and mention.noun.witness.agreement == FemSing
    thing: Inan if mention.head.key == "ما" or mention.noun is NOUN and mention.noun.letters matches /..ات$/
    learned: learned_animacy(mention)
  is_group: listed(mention.noun, @group-nouns)
  agreement: mention.head.agreement if mention.is_pronoun

  takes_masculine_singular: mention.number agrees with Sing and mention.gender agrees with Masc
  takes_feminine_singular:
    feminine-singular: mention.number agrees with Sing and mention.gender agrees with Fem
    non-human-plural: >-
      mention.is_nominal and mention.animacy != Anim and not mention.is_group
      and (mention.number agrees with Plur or mention.is_coordination)
  takes_dual: mention.number == Dual or mention.is_coordination and count(mention.head.children(conj)) < 2
  takes_masculine_plural:
    collective-or-man: mention.is_group or mention.head.key == "من"
    human-plural: >-
      mention.animacy != Inan and (mention.number agrees with Plur or mention.is_coordination)
      and mention.may_include_males
  # A noun for men may have a feminine ending: "طلبة", "قادة".
  may_include_males: >-
    mention.gender != Fem or mention.is_coordination
    or mention.noun.is_person_noun and mention.noun.letters matches /ه$/
  takes_feminine_plural: (mention.number agrees with Plur or mention.is_coordination) and mention.gender agrees with Fem

  string: join(mention.words(not PUNCT).spelling, " ") if mention.is_nominal
  heads: mention.head.key if mention.is_nominal and not mention.is_coordination
  content_words: mention.words(word.is_content).key
  name_words: between(mention.head.name_start, mention.head.name_start.name_end).name_part if mention.is_name
  # What tells "كوريا الشمالية" from "كوريا الجنوبية", and one "جامعة" from another.
  name_complement: >-
    join(between(mention.head.name_start.name_end.next, mention.head.name_start.name_last if mention.has_tree
    else mention.last).words(word.is_content).key, " ") if mention.animacy != Anim
  is_thing: mention.is_common and mention.animacy != Anim and not mention.is_group or mention.head.is_place
  title_gender: mention.gender if mention.head.is_person_noun
  singular_pronoun: mention.gender if mention.is_third_pronoun and mention.number == Sing
  needs_a_person:
    possessor-of-personal-noun: listed(mention.head.possessed, @personal-nouns)
    subject-of-saying-verb: mention.head is nsubj and listed(mention.head.own_clause, @saying-verbs)
    subject-of-reported-clause: >-
      listed(mention.head.reporting_clause, @saying-verbs) and mention.head.own_clause is not (ADJ or NOUN)

  # Values of the ranker's features.
  form_class:
    coordination: Coordination if mention.is_coordination
    subject-ending: Ending if mention.head.is_subject_ending
    possessive: Possessive if mention.head.is_possessive
    object-pronoun: Object if mention.is_pronoun and mention.head.previous is VERB
    oblique-pronoun: Oblique if mention.is_pronoun and mention.head.previous is (ADP or ADV)
    pronoun-after-inna: Topic if mention.is_pronoun and mention.head.previous.is_inna
    free-pronoun: Free if mention.is_pronoun
    demonstrative: Demonstrative if mention.head.is_demonstrative
    ma: What if mention.head.key == "ما"
    man: Who if mention.head.key == "من"
    relative: Relative if mention.head.is_relative
    name: Name if mention.is_name
    indefinite: Indefinite if mention.is_indefinite
    possessed: Possessed if mention.is_possessed
    other: Definite
  preposition_class:
    fi: Place if mention.follows_preposition and mention.head.previous.key == "في"
    min-or-an: Source if mention.follows_preposition and mention.head.previous.key in ["من", "عن"]
    bi: Means if mention.follows_preposition and mention.head.previous.letters == "ب"
    li: Owner if mention.follows_preposition and mention.head.previous.letters == "ل"
    other: Goal if mention.follows_preposition
  follows_preposition: mention.head.previous is ADP
