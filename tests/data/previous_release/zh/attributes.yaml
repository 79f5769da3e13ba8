# What the other files say about words and mentions. Chinese words don't inflect, so nearly all of it comes from word
# lists and word order, and none from the ud pack. Lemmas are in simplified characters with half-width punctuation.

words:
  replace: true
  key: lower(word.lemma)
  # The neighbours in the sentence. Where the input has a token for each character, a word's first stands for it.
  left: word.previous(not goeswith) if not word.starts_sentence
  right: word.next(not goeswith) if not word.next(not goeswith).starts_sentence
  word_last: last([word] + word.children(goeswith))
  # A clause runs from one comma to the next.
  starts_clause: word.starts_sentence or word.left.lemma in [",", ";", ":", "——", "……", "...", "“", "「", "”", "」"]
  clause_start: word if word.starts_clause else word.previous(word.starts_clause and not goeswith)
  last_clause: word.clause_start.previous(word.starts_clause and not (goeswith or PUNCT))

  treebank_upos:
    name: PROPN if word is NR
    noun: NOUN if word is (NN or NT)
    pronoun: PRON if word is PN
    determiner: DET if word is DT
    quantity: NUM if word is (CD or OD or M)
    verb: VERB if word is (VV or VC or VE)
    adjective: ADJ if word is (JJ or VA)
    adverb: ADV if word is AD
    adposition: ADP if word is (P or LC or BA or LB)
    conjunction: CCONJ if word is (CC or CS)
    particle: PART if word is (AS or DEC or DEG or DER or DEV or ETC or MSP or SB or SP)
    exclamation: INTJ if word is (IJ or ON)
    punctuation: PUNCT if word is PU
    other: X if word is (FW or URL)

  is_personal_pronoun: word.lemma in @personal-pronouns
  is_reflexive: word.lemma == "自己"
  is_possessive: word is (nmod or det) and word.is_personal_pronoun
  is_question_word: word.lemma in @question-words
  is_place_pointer: word.lemma in @place-pointers
  is_pro_form: word.is_place_pointer or word.lemma in @other-pronouns
  is_time: >-
    word.lemma in @time-nouns or word.xpos in ["t", "tg", "NT"] and word is not PROPN or word.ner in [DATE, TIME]
    or word is NUM and word.lemma matches /^[\d零一二两三四五六七八九十百千几半多]+个?[年月日天周岁点]$/
  is_saying: word.lemma in @speech-verbs
  takes_a_clause: >-
    word.is_saying and word.lemma not in ["告诉", "问", "叫", "劝", "提醒", "安慰", "骂", "介绍"]
    or word.lemma in @clause-verbs

  is_title: word.lemma in @titles or word.lemma in @short-titles and word.left.lemma in @surnames
  ending_1: replace(word.lemma, /.*(?=.$)/, "") if length(word.lemma) > 1 else word.lemma
  ending_2: replace(word.lemma, /.*(?=..$)/, "") if length(word.lemma) > 2 and word is (NOUN or PROPN) else word.lemma
  ending_3: replace(word.lemma, /.*(?=...$)/, "") if length(word.lemma) > 3 and word is (NOUN or PROPN) else word.lemma
  is_person_noun: >-
    word.lemma in @person-nouns or word.lemma in @titles or word.lemma in @male-nouns or word.lemma in @female-nouns
    or word.lemma in @people-nouns
    or word is (NOUN or PART) and word.lemma not in @not-persons and word.ending_2 not in @not-persons
    and (word.lemma matches /.[人者员师家生手长官工民客友徒匠士]$|^[者员师]$/ or word.ending_2 in @titles
    or word.ending_2 in @person-nouns or word.ending_2 in @male-nouns or word.ending_2 in @female-nouns)
  is_transliterated: >-
    length(word.lemma) > 1 and word.ending_1 in @transliteration and word.initial in @transliteration
    and replace(word.lemma, /.*(.).$/, "\1") in @transliteration
  initial: replace(word.lemma, /(?<=^.).+/, "")
  # Without a named entity or a tag to say so, a name's form does.
  names_a_person:
    recognised: word is PROPN and word.ner in [PERSON, PER]
    goes-on: >-
      word is PROPN and word.ner == none
      and (word.left.lemma == "·" or word.left is PROPN and word.left.lemma in @surnames and length(word.lemma) == 2)
    by-its-form: >-
      word is PROPN and word.ner == none and not word.names_a_thing
      and (word.from_jieba or word.surname_start and length(word.lemma) <= 3 or word.is_transliterated
      or word.lemma matches /^[A-Z小老阿]/ or word is flat or word.right.is_title)
  names_a_thing: >-
    word is PROPN and (word.xpos matches /^n[st]/ or word.lemma in @countries or word.ending_2 in @organisation-nouns
    or word.lemma matches /^《|^[A-Z]{2,}$|..[街路寺宫站馆省市县区镇乡村岛]$|...[国州]$/
    or word.lemma matches /..[国州]$/ and not word.surname_start)

  is_nominal_word: word is (NOUN or PROPN or X) and word is not (clf or goeswith) or word.is_suffix
  # UD's Chinese treebanks split off suffixes, such as 市 and 者, and make them heads.
  is_suffix: word is (PART and not (case or mark or discourse or aux)) and word has child(compound)
  is_content: word.is_nominal_word or word is (ADJ or VERB and compound) or word is NUM and word.lemma matches /^第|\d/
  # The first word of the unbroken run of nouns, or of names, that ends here.
  run_first: word if not word.left.is_run_part else word.previous(word.is_run_part and not word.left.is_run_part)
  is_run_part: word.is_nominal_word or word is compound or word.lemma == "·"
  is_name_part: word.names_a_person or word.lemma == "·" or word is PROPN and word.right.lemma == "·"
  name_first: word if not word.left.is_name_part else word.previous(word.is_name_part and not word.left.is_name_part)

  # A later conjunct has the role of the first.
  role: word.parent if word is conj and word.parent.is_nominal_word or word is conj and word.parent is PRON else word
  # Subjects are often left out, and then the last one goes on.
  is_main_subject: word is nsubj and word.parent is not acl
  last_subject: word.previous(word.is_main_subject)
  last_agent: >-
    word.previous(word.is_main_subject and (word.is_personal_pronoun or PROPN or word.is_person_noun
    or word.lemma == "们"))

mentions:
  replace: true
  is_coordination: mention.head has child(conj and child > mention.head) and mention.head.child(conj) <= mention.last
  is_pronoun: mention.head.is_personal_pronoun and not mention.is_coordination
  is_nominal: mention.head is not (PRON or DET) and not mention.is_pronoun or mention.is_coordination
  # Noun phrases end in their heads, wherever a treebank hangs them from.
  last_word: mention.last.parent if mention.last is goeswith else mention.last
  core: mention.last_word.left if mention.last_word.lemma == "们" and mention.length > 1 else mention.last_word
  is_name: mention.is_nominal and not mention.is_coordination and mention.type != none
  is_common: mention.is_nominal and not mention.is_coordination and not mention.is_name
  is_time: mention.core.is_time

  # The word that points or counts, and its classifier.
  determiner: >-
    mention.head.child((det or nummod) and (DET or NUM or PRON and not child.is_personal_pronoun)
    and child >= mention.first)
  pointer: >-
    mention.first if (mention.first.initial in ["这", "那", "该", "此"] or mention.first.lemma in ["本", "上述"])
    and mention.is_nominal and mention.first is not PROPN
  is_pointed_at: mention.pointer != none or mention.determiner.lemma matches /^[这那该此]/
  is_indefinite: >-
    mention.is_nominal and not mention.is_pointed_at and not mention.is_name and not mention.is_time
    and mention.determiner != none and not mention.determiner.lemma matches /^第/
  quantity: >-
    join(mention.words((NUM or DET or clf) and (word.parent == mention.head or word.parent.parent == mention.head
    and clf)).lemma, "")
  possessor: mention.head.child(nmod and (child.is_personal_pronoun or child.is_person_noun or child.is_name_part))
  is_bare: mention.first >= mention.core.run_first and not mention.is_pointed_at

  is_subject: mention.head.role is nsubj and mention.head.role.parent is not acl
  is_object: mention.head.role is (obj or iobj)
  is_modifier: mention.head.is_bare_modifier
  is_conjunct: mention.head is conj or mention.larger.is_coordination
  # What follows 是. UD makes it the head of its clause, and the Chinese Treebank an object.
  is_predicate: >-
    mention.larger == none and (mention.last_word.right == none or mention.last_word.right is (PUNCT or INTJ or PRON)
    or mention.last_word.right.lemma in ["了", "吗", "吧", "啊", "呢", "呀", "啦"]) and (mention.head has child(cop)
    or mention.head is obj and mention.head.parent.lemma matches /^[就也正便都还真才]?是$/)
  word_before_verb: >-
    mention.first.left.left.left if mention.first.left.left is (ADV or PUNCT) else mention.first.left.left
  # What someone is, becomes or is made: 当木匠, 任总统.
  is_role: >-
    mention.is_predicate
    or mention.first.left.lemma in ["当", "做", "任", "为", "成为", "作为", "担任", "出任", "任职", "就任", "当上"]
  copula: mention.head.child(cop) otherwise mention.head.parent
  # A name or a title on its own, by which someone is called.
  is_vocative: >-
    mention.type == PERSON and (mention.first.starts_clause or mention.first.left is INTJ) and mention.head is not (conj
    or appos) and not mention.larger.is_coordination and (mention.last_word.right == none
    or mention.last_word.right is (PUNCT or INTJ) or mention.last_word.right.lemma matches /^[你您我啊呀]/)

  # A name and its title may be one token or several.
  bare_text: >-
    join(between(last([mention.core.run_first, mention.first]), mention.core).words(not goeswith).key, "")
    if mention.is_nominal
  name_last: >-
    (mention.core if mention.core.is_name_part else mention.core.left if mention.core.is_title
    and mention.core.left.is_name_part and mention.core.left >= mention.first) if mention.is_nominal
    and not mention.is_coordination
  name_and_title: >-
    join(between(last([mention.name_last.name_first, mention.first]), mention.core).words(not goeswith).key, "")
    if mention.name_last != none
  title:
    own-word: mention.core.lemma if mention.name_last < mention.core
    long: >-
      mention.core.ending_3 if mention.name_last != none and mention.core.ending_3 in @titles
      and length(mention.name_and_title) > 3
    usual: >-
      mention.core.ending_2 if mention.name_last != none and mention.core.ending_2 in @titles
      and length(mention.name_and_title) > 2
    short: >-
      mention.core.ending_1 if mention.name_last != none and mention.core.ending_1 in @short-titles
      and length(mention.name_and_title) == 2
  personal_name: >-
    replace(mention.name_and_title, /...$/, "") if length(mention.title) == 3
    else replace(mention.name_and_title, /..$/, "") if length(mention.title) == 2
    else replace(mention.name_and_title, /.$/, "") if length(mention.title) == 1 else mention.name_and_title
  # A title may also come first: 总统陈水扁.
  title_before: >-
    mention.name_last.name_first.left if mention.name_last.name_first.left >= mention.first
    and mention.name_last.name_first.left.is_person_noun
  titles: '[mention.title, mention.title_before.lemma, mention.title_before.ending_2]'
  # 老周, 小王.
  is_familiar: >-
    mention.personal_name matches /^[老小].$/ and mention.name_last.ending_1 in @surnames
    and mention.name_last.ending_1 not in @female-characters
  surname:
    double: >-
      replace(mention.personal_name, /(?<=^..).+/, "") if replace(mention.personal_name, /(?<=^..).+/, "") in @surnames
    familiar: mention.name_last.ending_1 if mention.is_familiar
    single: >-
      replace(mention.personal_name, /(?<=^.).+/, "")
      if length(mention.personal_name) <= 3 and replace(mention.personal_name, /(?<=^.).+/, "") in @surnames
  is_surname_only: mention.surname != none and (mention.personal_name == mention.surname or mention.is_familiar)
  full_name: mention.personal_name if mention.surname != none and not mention.is_surname_only
  given_name: replace(mention.full_name, /^.*(?=..$)/, "") if length(mention.full_name) > length(mention.surname) + 1
  # 萨达姆·侯赛因, or a name in Latin letters.
  name_parts: >-
    [replace(mention.personal_name, /·.*/, ""), replace(mention.personal_name, /.*·/, "")]
    if mention.personal_name matches /·/ else [mention.name_last.name_first.key, mention.name_last.key]
    if mention.personal_name matches /^[a-z]/
  # A Japanese name's first two characters are mostly the family's.
  long_surname: >-
    replace(mention.personal_name, /(?<=^..).+/, "") if length(mention.personal_name) == 4
    and not mention.core.is_transliterated
  first_name: replace(mention.personal_name, /·.*/, "") if mention.personal_name matches /·/
  # A place or an organisation, with and without the word that says what it is.
  proper_text: replace(mention.bare_text, /[《》]/, "") if mention.is_name and mention.type != PERSON
  short_place: >-
    replace(mention.proper_text, /(?<=..)(省|市|县|区|州|镇|自治区|特别行政区|共和国)$/, "")
    if mention.type in [LOC, OTHER]
  short_organisation: >-
    replace(mention.proper_text, /(?<=..)(股份|科技|控股|集团|有限|责任|公司|俱乐部|队)+$/, "") if mention.is_name
  # 日本丰田汽车公司 is 丰田.
  brand: replace(mention.proper_text, /^(?:日本|.国)?(..).*(?:公司|集团)$/, "\1") if mention.type == ORG
  # 北京大学 is 北大, and 世界卫生组织 is 世卫组织.
  initials: >-
    replace(mention.proper_text, /^(.).+(大)学$|^(.).+(行)$|^(.).(.).(..)$/, "\1\2\3\4\5\6\7") if mention.type == ORG
    and length(mention.proper_text) > 3
  country: mention.proper_text if mention.proper_text in @countries
  country_initial: >-
    concat(replace(mention.proper_text, /(?<=^.).+/, ""), "国")
    if mention.short_place in @countries or mention.head.ner == GPE and length(mention.proper_text) > 2

  type:
    person: PERSON if mention.name_last != none
    work: WORK if mention.core.ending_1 == "》" or mention.head.ner == WORK_OF_ART and mention.core is PROPN
    organisation: >-
      ORG if mention.has_proper_word and (mention.core.ner == ORG or mention.core.xpos == "nt"
      or mention.core.ending_2 in @organisation-nouns or mention.core.ending_3 in @organisation-nouns
      or mention.core is not PROPN and mention.core.ending_1 in @organisation-nouns)
    place: >-
      LOC if mention.has_proper_word and (mention.core.ner in [GPE, LOC] or mention.core.xpos matches /^\??ns/
      or mention.core.lemma in @countries or mention.core.lemma in @place-nouns and length(mention.core.lemma) == 1
      or mention.core is PROPN and mention.core.ending_1 in @place-nouns)
    other: OTHER if mention.core is PROPN and mention.has_proper_word
  has_proper_word: >-
    mention.is_nominal and not mention.is_coordination and mention.pointer == none
    and mention has word(PROPN and word >= mention.core.run_first)
  # What 该校, 这家公司 or 该市 can point at.
  category:
    country: Country if mention.country != none or mention.core.lemma in ["国", "该国", "国家"]
    school: School if mention.core.ending_2 in @school-nouns or mention.noun == "校"
    company: >-
      Company if mention.core.ending_2 in @company-nouns or mention.type == ORG and mention.core is PROPN
      and not mention.bare_text matches /[盟约国社院会部局党织]$|.{5}/
    city: >-
      City if mention.core.ending_1 == "市" or mention.noun == "城"
      or mention.type == LOC and mention.core is PROPN and mention.core.ending_1 not in @place-nouns
    work: Work if mention.type == WORK or mention.core.lemma in @work-nouns

  person:
    first: First if mention.is_pronoun and mention.head.lemma matches /^[我咱俺]/
    second: Second if mention.is_pronoun and mention.head.lemma matches /^[你您]/
    third: Third
  # Each attribute is what the words themselves say, or else what the bootstrapped lists do.
  stated_number:
    coordination: Plur if mention.is_coordination
    marked: Plur if (mention.head if mention.is_pronoun else mention.last_word).ending_1 in ["们", "俩"]
    pronoun: Sing if mention.is_pronoun and mention.head.lemma not in ["其", "自己", "咱"]
    name: Sing if mention.is_name
    several: >-
      Plur
      if mention.quantity matches /[些群批帮伙们对双各两几多数万]|所有|^[这那]?([二三四五六七八九十百千]|[2-9]|1\d)/
      and not mention.is_time or mention.core.lemma in @people-nouns
    one: Sing if mention.quantity matches /^[这那该另]?一?[^\d]$/ and mention.quantity not in ["这", "那"]
    only-one: Sing if mention.core.lemma in @unique-nouns
  number: mention.stated_number otherwise learned_number(mention)
  stated_gender:
    pronoun: (Fem if mention.head.lemma matches /^她/ else Masc if mention.head.lemma == "他") if mention.is_pronoun
    speaker: mention.head.speakers_gender if mention.is_speaker and mention.has_named_voice
    woman: >-
      Fem if mention.describes_one and (mention.noun in @female-nouns or mention.core.ending_2 in @female-nouns
      and mention.core is not PROPN or mention.titles overlaps @female-nouns or mention.core.is_person_noun
      and mention.bare_with_adjective matches /^女/)
    man: >-
      Masc if mention.describes_one and (mention.noun in @male-nouns or mention.core.ending_2 in @male-nouns
      and mention.core is not PROPN or mention.titles overlaps @male-nouns or mention.core.is_person_noun
      and mention.bare_with_adjective matches /^男/)
    listed-name: >-
      Fem if mention.foreign_given_name in lower(@female-names) else Masc
      if mention.foreign_given_name in lower(@male-names)
  foreign_given_name: >-
    in_latin_letters(mention.first_name otherwise mention.personal_name) otherwise mention.first_name
    otherwise mention.name_last.name_first.key
  describes_one: mention.is_nominal and not mention.is_coordination
  bare_with_adjective: >-
    concat(mention.core.left.lemma, mention.core.lemma) if mention.core.left.lemma in ["男", "女"]
    else mention.core.lemma
  gender: mention.stated_gender otherwise learned_gender(mention)
  # A given name only hints at it.
  likely_gender:
    known: mention.gender
    woman: Fem if mention.name_last.ending_1 in @female-characters and not mention.is_surname_only
    man: Masc if mention.name_last.ending_1 in @male-characters and not mention.is_surname_only
  stated_animacy:
    pronoun: >-
      (Inan if mention.head.lemma matches /^它/ else Anim) if mention.is_pronoun
      and mention.head.lemma not in ["其", "自己"]
    person: >-
      Anim if mention.is_nominal and (mention.type == PERSON or mention.core.is_person_noun
      or mention.head.is_personal_pronoun or mention.quantity matches /[位名]$/ or mention.is_coordination
      and (mention.head.is_name_part or mention.core.is_name_part))
    counted-as-a-thing: Inan if mention.is_common and mention.quantity matches /[种件本部辆座张项款份条场台栋篇]$/
    thing: Inan if mention.type in [LOC, ORG, WORK] or mention.is_time or mention.is_animal
  is_animal: >-
    mention.core.lemma in @animals or mention.core is NOUN and mention.core.ending_1 in @animals
    and not mention.core.is_person_noun
  animacy: mention.stated_animacy otherwise learned_animacy(mention)
  # A bare noun that serves as a name: 母亲, 警方.
  is_one_of_a_kind: mention.stated_animacy == Anim or mention.is_group or mention.is_animal
  is_group: mention.type == ORG or mention.is_common and mention.core.lemma in @organisation-nouns

  is_third_person: mention.is_pronoun and mention.person == Third and not mention.head.is_reflexive
  # Not an owner in 用她柔弱的双肩, nor 他自己.
  is_acted_on: >-
    mention.head is (obj or iobj or obl) and mention.head has no child(flat) and not (mention.last_word.right is (ADJ
    or DET or ADP) and mention.head.next(word.lemma == "的").clause_start == mention.head.clause_start)
  is_owner: mention.head is (nmod or det) and not mention.is_modifier
  last_agent: >-
    mention.head.last_agent if mention.head.last_agent.sentence == mention.sentence else mention.head.last_subject
  # Whether a shorter phrase with this head is likely to be about the same thing.
  may_repeat: >-
    mention.is_common and not mention.is_indefinite and not mention.is_time and not mention.is_role
    and (mention.is_pointed_at or mention.noun not in @vague-nouns)

  # Coarse enough to be counted in a small corpus.
  kind:
    pronoun: mention.head.lemma if not mention.is_nominal
    coordination: Coordination if mention.is_coordination
    name: mention.type
    time: Time if mention.is_time
    phrase: >-
      join([Pointed if mention.is_pointed_at, Counted if mention.is_indefinite, Owned if mention.possessor != none,
      Bare if mention.is_bare else Modified, mention.stated_animacy], " ")

  string: join(mention.words(not (PUNCT or goeswith) and word.lemma != "的").key, "") if mention.is_nominal
  # The head, without a pointer that is stuck to it, and with the word before it if it is a mere suffix.
  noun: >-
    (concat(mention.core.left.key, mention.core.key) if mention.core.is_suffix
    else replace(mention.core.key, /^[该这那](?=.)/, "") if mention.pointer == mention.core else mention.core.key)
    if mention.describes_one
  heads: mention.personal_name otherwise mention.noun
  # A compound is a kind of its last part: 救护车 is a 车.
  head_endings: >-
    [mention.noun, mention.core.ending_1, mention.core.ending_2] if mention.describes_one and mention.type != PERSON
  content_words: mention.words(word.is_content and word != mention.core).key
  modifiers: >-
    mention.head.children((amod or compound or nmod) and child != mention.core and (child.is_content or PRON)).key
  numbers: mention.words(NUM and word.lemma matches /^第|\d/).lemma
  places: mention.words(PROPN and word != mention.core and not word.is_name_part).key
  conjuncts: ([mention.head] + mention.head.children(conj)).key if mention.is_coordination

predicates:
  replace: true
  nested(a, b): a.first <= b.first and b.last <= a.last or b.first <= a.first and a.last <= b.last
  distance(a, b): abs(a.sentence - b.sentence)
  same_clause(a, b): a.head.clause_start == b.head.clause_start
  agree(a, b): a.entity.number agrees with b.entity.number and a.entity.gender agrees with b.entity.gender
