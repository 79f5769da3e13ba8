# Input without trees. jieba finds the words and their usual tags; the steps below correct the tags from context and
# build shallow trees. The regular expressions see simplified characters and half-width punctuation.

segmenter:
  library: jieba
  dictionary: dictionary
  sentence-end: '(?:[。!?]+|(?<![A-Za-z0-9.])\.(?=\s|$)|…+(?=[”’」』]))(?:[”’」』)]|"(?=\s|$))*'
  paragraph-start: '\u3000| {2}|\t'
  whole: '[A-Za-z\u00c0-\u024f\u0300-\u036f]+|\d+(?:[.,:]\d+)*%?|《[^《》]{1,30}》|…+|—+|\.{2,}'
  split:
    leading-pronoun: '([我你您他她它咱俺][们俩]?+)(.{1,2})'
    later-pronoun: '([^其吉犹维排利自忘迷敌巽卡][^耳尔]?)([我你您他她它]们?+)(.?)'
    self: '(.*)(自己)(.*)'
    and-a-nickname: '([和与跟])([小老].)'
    dateline: '(日)([电讯])'
    pointer: '([这那])([是就才也都还]|句话|件事|孩子|小子|家伙|女人|男人|人)'
  split-unknown:
    nickname: '([小老][^某])([^子儿头])'
    someone: '(某+)([^某].*)'
    trailing-function-word: '(.+)([的地得了着过是在也还就都又却和与把被对给们时后中里上等及])'
    leading-function-word: '([的地了着是在和与把被对给将而称从为有之年月日愿])(.+)'
    verb-after-a-name: '(.{2,})([说问笑想看听走来去要会能没不已曾便才正则向跟到用为以从让叫任])'
  rest-of-word: goeswith

  conversion:
    parts-of-speech:
      where: word.upos == none
      set:
        upos: word.treebank_upos otherwise word.jieba_upos
    # Given tokens may have a pronoun stuck to a neighbour, as in 我会.
    stuck-pronouns:
      where: >-
        word.xpos matches /^\?|^n$/ and word.lemma matches /^([^吉犹维排利迷卡其]?)[我你您他她它咱].{0,2}$/
        and not word.is_personal_pronoun or word.lemma matches /^[我你他她]家$/
      set:
        upos: PRON
        lemma: replace(word.lemma, /^.??([我你您他她它咱][们俩]?).*/, "\1")
    stuck-names:
      where: >-
        word.xpos matches /^\?/ and word.lemma matches /.[说问想是在要会也就进同的们呢啊]$/
        and in_latin_letters(word.without_ending) != none
      set:
        upos: PROPN
        lemma: word.without_ending
    listed-nouns:
      where: word.from_jieba and word.is_person_noun and word is not (PRON or NUM or DET) and word.lemma != "代表"
      set:
        upos: NOUN
    # jieba's dictionary calls many common words names, and lacks most real ones.
    false-names:
      where: >-
        word is PROPN and word.xpos matches /^\??nr/ and not word.could_name_a_person
        or word.xpos == "nt" and word.ending_2 in @titles
      set:
        upos: NOUN
    unlisted-names:
      where: word.from_jieba and word.is_unlisted_name or word.ner in [PERSON, PER, GPE, LOC, ORG] and word is not PUNCT
      set:
        upos: PROPN
    surnames:
      where: word.from_jieba and word.is_lone_surname
      set:
        upos: PROPN
    given-names:
      where: word.from_jieba and word.completes_a_name
      set:
        upos: PROPN
    # A word that is a name anywhere in the document is one everywhere.
    names-seen-elsewhere:
      where: >-
        word.from_jieba and word is not (PROPN or PRON) and length(word.lemma) == 2
        and (word.xpos matches /^\?/ and word.lemma_is_a_name_elsewhere or word.ends_a_name_elsewhere)
      set:
        upos: PROPN
    classifiers:
      where: word.lemma in @measure-words and word.left is (NUM or DET) and not word.left.counts_things
      set:
        upos: NUM
    # 一条黄狗 and 这座大坝 are no names.
    counted-names:
      where: >-
        word.from_jieba and word is PROPN and word.ner == none and word.left.counts_things and word.left is (NUM or DET)
        and not word.left.lemma matches /[个位名]$/ and word.right is not (NOUN or PROPN) and length(word.lemma) == 2
      set:
        upos: NOUN
    other-verbs:
      where: >-
        word.from_jieba and (word is ADP and word.right.is_aspect and not word.is_postposition
        or word.lemma in ["电", "讯"] and word.left.lemma == "日")
      set:
        upos: VERB
    object-marker:
      where: word.from_jieba and word.lemma == "将" and word.right is PRON
      set:
        upos: ADP
    lone-pointers:
      where: word is DET and word.lemma matches /^[这那此]/ and not word.has_a_noun_ahead
      set:
        upos: PRON
    nouns-from-verbs:
      where: word.from_jieba and word is (VERB or ADJ) and word.stands_as_a_noun
      set:
        upos: NOUN

    verbs-from-nouns:
      where: word.from_jieba and word is NOUN and word.stands_as_a_verb
      set:
        upos: VERB

    noun-modifiers:
      where: word.modifies != none
      set:
        parent: word.modifies
        deprel:
          counter: clf if word is NUM and word.lemma in @measure-words and word.left is (NUM or DET)
          number: nummod if word is NUM
          pointer: det if word is DET
          quality: amod if word is ADJ
          degree: advmod if word is ADV
          name-dot: flat if word is PUNCT
          owner: nmod if word is PRON or word.names_a_person and word.right is NOUN and not word.right.is_title
          noun: compound
    emphatic-self:
      where: word.lemma in ["自己", "本人"] and word.left.is_personal_pronoun
      set:
        parent: word.left
        deprel: flat
    # What stands before 的 describes the noun after it.
    describers:
      where: >-
        word is (NOUN or PROPN or PRON or ADJ or NUM) and word.parent == none and word.right.described != none
        and word.right.describing_verb == none
      set:
        parent: word.right.described
        deprel: amod if word is ADJ else nmod
    postpositions:
      where: word.is_postposition and word.left.is_noun
      set:
        parent: word.left.parent if word.left is flat else word.left
        deprel: case
    # 是中国最长的河流
    describers-before-an-adjective:
      where: >-
        word.is_top and word.leftmost.left.lemma matches /^(.?是|成为|作为)$/ and word.next_top.leftmost == word.right
        and word.right is (ADJ or ADV or NUM)
      set:
        parent: word.next_top
        deprel: nmod
    describers-with-a-postposition:
      where: word.is_noun and word.placed_noun != none
      set:
        parent: word.placed_noun
        deprel: nmod
    relative-clauses:
      where: word is VERB and word.next(word.is_de).describing_verb == word
      set:
        parent: word.next(word.is_de).described
        deprel: acl
    determiners-before-a-clause:
      where: word.opens_a_description
      set:
        parent: word.next(word.is_de).described
        deprel: det if word is DET else nummod
    particles:
      where: word.is_de and word.left != none and word.left is not PUNCT
      set:
        parent: word.describing_verb otherwise word.left
        deprel: case if word.describing_verb == none else mark
    # 政治局委员、外交部长王毅 is one man.
    titles-in-a-row:
      where: >-
        word.is_top and word.is_person_noun and word.right.lemma == "、" and word has no child(child.names_a_person)
        and word.next_top.names_a_person and word.next_top.name_first.left.is_person_noun
        and word.next_top.leftmost == word.right.right
      set:
        parent: word.next_top
        deprel: compound
    appositions:
      where: word.is_top and word.is_apposed_name
      set:
        parent: word.leftmost.left.left
        deprel: appos
    conjuncts:
      where: word.next_conjunct != none
      set:
        parent: word.next_conjunct
        deprel: conj
    conjunctions:
      where: word.joins_nouns and word.left is conj
      set:
        parent: word.left.parent
        deprel: cc
    prepositions:
      where: word is ADP and word.parent == none and word.next_top.leftmost == word.right
      set:
        parent: word.next_top
        deprel: case
    arguments:
      where: word.is_top
      set:
        parent: word.verb_before if word.role_by_order == obj else word.verb_after
        deprel: word.role_by_order
    adverbs:
      where: word is (ADV or AUX or ADP) and word.parent == none and word.verb_after != none
      set:
        parent: word.verb_after
        deprel: advmod
    one-root:
      where: word.parent == none
      set:
        parent: word.sentence_root if word.sentence_root != word
        deprel:
          root: root if word.sentence_root == word
          kept: word.deprel
          punctuation: punct if word is PUNCT
          clause: conj if word is VERB
          other: dep

words:
  from_jieba: word.xpos matches /^[a-z?]/
  # A guess lists the tags of the word's parts, and the last is its head.
  last_tag: replace(word.xpos, /^\?(.*\+)?/, "")
  jieba_upos:
    title-of-a-work: PROPN if word.ending_1 == "》" and length(word.lemma) > 2
    punctuation: PUNCT if not word.lemma matches /\w/
    pointer-with-a-noun: NOUN if word.lemma matches /^该[^项]|^各[国地方]$|^我[国方军校省市]$/
    pointer: >-
      DET if word.lemma matches /^([这那哪该每某各另].?|[这那][一两几].|此|本|其他|其它|所有|任何|整个|别的)$/
      and not word.is_pro_form
    pronoun: PRON if word.is_personal_pronoun or word.is_pro_form and not word.lemma matches /[么样]$/
    quantity: >-
      NUM if word.lemma matches /^[\d一二两三四五六七八九十百千几]/ and word.xpos matches /^\??m/
      or word.last_tag matches /^[mq]/
    mixed: VERB if word.xpos matches /^\?(.*\+)?v\+|^\?d\+/
    name: PROPN if word.last_tag matches /^(n[rst]|eng)/ and not (word.last_tag == "ns" and length(word.lemma) == 1)
    noun: NOUN if word.last_tag matches /^([njstk]|an)/
    modal: AUX if word.lemma matches /^(不?[会能敢肯该]|可以|应该|能够|愿意|必须|可能)$/
    verb: VERB if word.last_tag matches /^[vil]/
    adjective: ADJ if word.last_tag matches /^[abz]/
    adverb: ADV if word.last_tag matches /^[dr]/
    adposition: ADP if word.last_tag matches /^[pf]/
    conjunction: CCONJ if word.last_tag == "c"
    particle: PART if word.last_tag matches /^[uy]/
    exclamation: INTJ if word.last_tag matches /^[eo]/
    other: X

  # Names.
  without_ending: replace(word.lemma, /.$/, "")
  surname_start: word.initial in @surnames or word is PROPN and replace(word.lemma, /(?<=^..).+/, "") in @surnames
  is_familiar_name: >-
    word.initial in ["小", "老", "阿"] and length(word.lemma) == 2 and word.ending_1 in @surnames
    and word.lemma not in @animals
  could_name_a_person: >-
    word.surname_start and length(word.lemma) > 1 or word.is_transliterated or word.lemma matches /^[小老阿]|[宗帝祖]$/
    or length(word.lemma) > 1 and (word.xpos matches /^\?/ or word.right.is_saying or word.right.is_title)
  is_foreign_name: word.is_transliterated and word.xpos matches /^(\?|n[rz])/
  is_foreign_piece: word.is_foreign_name or word.lemma in @transliteration and not word.xpos matches /^[vpdcrumqfy]/
  is_unlisted_name:
    familiar: word.is_familiar_name
    listed: word.lemma in @female-names or word.lemma in @male-names or in_latin_letters(word.lemma) != none
    native: >-
      word.xpos matches /^\?/ and word.surname_start and length(word.lemma) <= 3 and length(word.lemma) > 1
      and word is not (NUM or DET or PRON) and not word.xpos matches /^\?[pcda]\+|^\?[vd]$/
    foreign: word.xpos matches /^\?/ and word.is_transliterated
    after-a-title: >-
      word.left.is_person_noun and word is NOUN and word.surname_start and word.lemma matches /^...?$/
      and not word.is_person_noun and (word.right is (VERB or ADV or ADP) or word.right.is_time) and word.left.is_title
    foreign-pieces: >-
      word.is_foreign_piece and (word.left.is_foreign_piece or word.right.is_foreign_piece)
      and (length(word.lemma) > 1 or word.left.is_foreign_name or word.right.is_foreign_name)
    withheld: >-
      word.lemma in @surnames and word.right.lemma in ["某", "某某"] or word.lemma in ["某", "某某"]
      and word.left.lemma in @surnames
    listed-in-two-parts: >-
      in_latin_letters(concat(word.left.lemma, word.lemma)) != none
      or in_latin_letters(concat(word.lemma, word.right.lemma)) != none
    beside-a-dot: word is not PUNCT and (word.left.lemma == "·" or word.right.lemma == "·")
  is_lone_surname:
    with-a-title: >-
      word.lemma in @surnames and word.right.is_title and word.left is not (NUM or DET)
      and not word.lemma matches /[任成管连向于司查]/
    with-a-name: >-
      word.lemma in @surnames and word.right is PROPN and word.right.xpos matches /nr/ and length(word.right.lemma) == 2
      and not word.right.surname_start and word is not (ADP or ADV or CCONJ or VERB or NUM)
    after-a-title: >-
      word.lemma in @surnames and word.left.is_title and word.xpos in ["zg", "ng", "j"]
      and length(word.right.lemma) == 2
    tagged: word.lemma in @surnames and word.xpos in ["nr", "nrfg"] and word.left is not (NUM or DET)
  completes_a_name:
    after-a-surname: >-
      word.left is PROPN and word.left.lemma in @surnames and not word.left.left.is_foreign_name
      and length(word.lemma) <= 2 and not word.is_title and (not word.is_time or word.left.left.is_title)
      and (word is (NOUN or ADJ or X or INTJ) or word.xpos matches /^\?/ and word is not PUNCT)
    name-character: >-
      word.left.names_a_person and length(word.left.lemma) == 2 and word.left.initial in @surnames
      and word.left.left is not PROPN and (word.lemma in @male-characters or word.lemma in @female-characters)
      and (word is (NOUN or X) or frequency(concat(word.left.lemma, word.lemma)) > 1) and not word.is_time
    doubled: word.left.names_a_person and length(word.left.lemma) == 2 and word.lemma == word.left.ending_1
    last-character: >-
      word.left is PROPN and length(word.left.lemma) == 2 and word.left.surname_start and word.left.xpos matches /nr/
      and word.xpos matches /^(.?g|x|nr|\?.*)$/ and length(word.lemma) == 1 and word is not PUNCT and not word.is_title
  lemma_is_a_name_elsewhere: frequency(word.lemma) > frequency(word.lemma if word is not PROPN)
  given_part: word.ending_2 if word.is_full_name else word.lemma
  is_full_name: >-
    word is PROPN and length(word.lemma) == 3 and word.surname_start and word.names_a_person
    and word.ending_2 not in @titles
  ends_a_name_elsewhere: >-
    frequency(word.given_part) > frequency(word.given_part if not word.is_full_name) and word.starts_clause
    and not word.is_person_noun

  # Noun phrases.
  is_aspect: word.lemma in ["了", "着", "过"]
  is_de: word.lemma in ["的", "之"] and word is not (NOUN or PROPN)
  is_noun: word is (NOUN or PROPN or PRON)
  is_postposition: word is ADP and (word.last_tag == "f" or word is LC)
  has_a_noun_ahead: >-
    word.after_modifiers is (NOUN or PROPN) and word.after_modifiers.sentence == word.sentence
    and (word.right is not ADV or length(word.lemma) > 1)
    or length(word.lemma) > 1 and (word.right.xpos matches /^\??vn/ or word.right is (VERB or ADP) and word.de_ahead)
  de_ahead: word.next(word.is_de or PUNCT or word.starts_sentence or word.lemma == "是").is_de
  after_modifiers: word.next(not (NUM or ADJ or DET or ADV and word.right is ADJ or word.is_de and word.left is ADJ))
  stands_as_a_noun:
    after-de: >-
      word.left.is_de and length(word.lemma) > 1 and word.left.left is not PUNCT
      and (word is VERB and not word.lemma matches /[是有]$/ and word.right is not (PRON or PART) or word.right.is_de
      and word.xpos == "vn" or word is ADJ and (word.right is PUNCT or word.right == none))
    counted: >-
      word is VERB and word.left is (DET or NUM) and word.left.counts_things and length(word.lemma) > 1
      and not word.de_ahead and word.right is not (PRON or PART) and not word.lemma matches /[是有]$/
    verbal-noun: >-
      word.xpos == "vn" and word.left is not (ADV or AUX or PRON) and not word.left.names_a_person
      and not word.right.is_aspect and word.right is not (PRON or NUM or DET or PROPN)
      and (word.left is (VERB or ADJ or ADP) or word.right.is_de or word.right.is_postposition
      or word.right is (ADV or AUX or VERB) or (word.right is NOUN and not word.right.is_time or word.right is PUNCT)
      and word.has_another_verb)
  has_another_verb: >-
    word.previous(VERB).clause_start == word.clause_start or word.next(VERB or ADJ).clause_start == word.clause_start
  stands_as_a_verb: >-
    not word.is_person_noun and not word.is_time and not word.is_location_word and not word.right.is_de
    and (word.left is AUX or word.left.lemma matches /^([就也都还又再才不没已曾便正别]|已经|正在|一直|终于)$/
    and word.right is not (VERB or ADV) or word.right.is_aspect and word.right.right is not PUNCT
    and word.right.right != none and word.left is not (VERB or NUM or DET or ADJ or PART))
  counts_things: word is DET and length(word.lemma) > 1 or word.lemma == "该" or word.ending_1 in @measure-words
  joins_next_noun:
    name-dot: >-
      word.lemma == "·" and word.left is PROPN and word.right is PROPN or word is PROPN and word.right.lemma == "·"
    nouns: >-
      word is (NOUN or PROPN) and word.right is (NOUN or PROPN) and word.is_time == word.right.is_time
      and not word.is_location_word and not word.right.is_location_word and word.lemma != "们"
      and (not word.right.names_a_person or word is PROPN or word.is_person_noun) and (not word.is_person_noun
      or word.right.is_person_noun or word.right is PROPN or word.right.lemma == "们"
      or word.next(not (NOUN or PROPN)).left.is_person_noun or word.next(not (NOUN or PROPN)).left is PROPN
      and word.left is not PROPN or not word.is_title and word.left is not PROPN and length(word.right.lemma) == 1)
    owner: >-
      word.is_personal_pronoun and word.right is NOUN and not word.right.is_time
      and (word.right.is_person_noun or word.right.lemma == "家" or word.lemma == "其" and word.left.lemma != "将")
  is_location_word: word.last_tag == "s"
  run_head: word if not word.joins_next_noun else word.next(not word.joins_next_noun)
  noun_ahead: >-
    word.after_modifiers.run_head
    if word.after_modifiers is (NOUN or PROPN) and word.after_modifiers.sentence == word.sentence
  modifies:
    noun: word.run_head if word.joins_next_noun
    adjective: word.noun_ahead if word is ADJ and word.right is (NOUN or PROPN or ADJ) and not word.noun_ahead.is_time
    degree: word.right if word is ADV and word.right is ADJ
    counts-people: >-
      word.noun_ahead.right.described
      if word is (NUM or DET) and word.lemma matches /[个位名]$/ and not word.noun_ahead.is_person_noun
      and word.noun_ahead.right.described.is_person_noun
    unit: word.right if word is NUM and word.right is NUM and word.right.right.is_de
    determiner: word.noun_ahead if word is (NUM or DET) and (not word.is_amount_of_time or word.noun_ahead.is_time)
  is_amount_of_time: >-
    word is NUM and (word.is_time or word.right is NUM and word.right.is_time or word.lemma matches /[下声眼遍次]$/)

  # For 的: the noun after it, and the verb before it if that heads a relative clause.
  described: word.noun_ahead if word.is_de
  last_verb: word.previous(VERB or PUNCT or word.is_de or word.starts_sentence)
  describing_verb: >-
    word.last_verb
    if word.described != none and word.last_verb is VERB and word.last_verb.sentence == word.sentence
    and not word.last_verb.lemma matches /是$/ and word.left is not ADJ
    and (word.left == word.last_verb or word.left is PART and word.left.left == word.last_verb
    or word.last_verb.follows_a_determiner or word.last_verb.left.lemma == "是"
    or word.last_verb.starts_clause and word.described.verb_after != none and word.left is not PRON
    and not word.last_verb.takes_a_clause)
  follows_a_determiner: >-
    word.left is (NUM or DET) and word.left.counts_things or word.previous(ADP or VERB or PUNCT) is ADP
    and word.previous(ADP).left is (NUM or DET) and word.previous(ADP).left.counts_things
  opens_a_description: >-
    word is (NUM or DET) and word.parent == none and word.de_ahead and word.next(word.is_de).describing_verb != none
    and (word.counts_things and word.right is (VERB or ADP or ADV) or word.right is NUM and word.right.counts_things)
  placed_noun: >-
    word.right.right.described if word.right.is_postposition and word.right.right.describing_verb == none
    and word.parent == none

  # Clauses. A top is a noun phrase that is part of no other.
  is_top: word.is_noun and word.parent == none
  next_top: word.next(word.is_top) if word.next(word.is_top).sentence == word.sentence
  joins_nouns: word.lemma in ["和", "与", "及", "以及", "、", "跟"]
  next_conjunct: >-
    word.next_top
    if word.is_top and word.right.joins_nouns and word.next_top.leftmost == word.right.right
    and word.is_time == word.next_top.is_time and (word.right.lemma != "跟" or word.next_top.right is ADV)
    and (word.right.lemma not in ["和", "与"] or not word.next_top.right.is_saying)
  # 新市长，李梅，宣布开幕
  is_apposed_name: >-
    word.names_a_person and word.leftmost.left.lemma == "," and word.right.lemma == ","
    and word.leftmost.left.left.is_person_noun and word.leftmost.left.left.leftmost.starts_clause
    and word.leftmost.left.left.leftmost is not PROPN
  is_predicate_word: word is VERB or word is ADJ and word.parent == none
  verb_after: word.next(word.is_predicate_word) if word.next(word.is_predicate_word).clause_start == word.clause_start
  before_phrase: >-
    word.leftmost.left.left if word.leftmost.left is PART or word.leftmost.left.is_postposition else word.leftmost.left
  verb_before: word.before_phrase if word.before_phrase is VERB and word.before_phrase.parent != word
  has_subject_before: >-
    word.previous(word.is_top and word.may_be_subject).clause_start == word.clause_start
    and word.previous(word.is_top and word.may_be_subject).verb_after == word.verb_after
  may_be_subject: not word.is_time and not word.is_location_word and word has no child(ADP) and word.verb_before == none
  role_by_order:
    time: obl:tmod if word.is_time
    with-an-adposition: obl if word has child(ADP) or word.is_location_word
    embedded-subject: nsubj if word.verb_before.takes_a_clause and word.verb_after != none
    object: obj if word.verb_before != none
    subject: nsubj if word.verb_after != none and (not word.has_subject_before or word.is_personal_pronoun)
    without-a-verb: nsubj if word.leftmost.starts_clause and word.right != none and word.right is not PUNCT
    topic: dislocated if word.leftmost.starts_clause
    other: dep
  sentence_start: word if word.starts_sentence else word.previous(word.starts_sentence)
  sentence_root:
    predicate: word.sentence_start.first_predicate if word.sentence_start.first_predicate.sentence == word.sentence
    other: word.sentence_start if word.sentence_start.parent == none else word.sentence_start.next(word.parent == none)
  first_predicate: word if word is VERB and word.parent == none else word.next(VERB and word.parent == none)
