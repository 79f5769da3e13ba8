# The passes, from most to least precise. Discourse, quoted-speaker, cataphora and lexical-pair are ud's.
# The examples and their analyses, in examples.conllu, are model-written.

discourse:
  rules:
    same-addressee:
      when:
        same-number?: anaphor.number agrees with candidate.number
      examples:
        - "[أنت]1 صديقي وبيت[ك]1 بيتي، وبلد[كم]2 بلدي."

quoted-speaker:
  rules:
    reported-by:
      examples:
        - "قالت [ليلى]1: «فقدت كتاب[ي]1»."

exact-string:
  replace: true
  search: {limit: 4}
  rules:
    same-text:
      when:
        same-text: anaphor.string == candidate.string
        definite?: not anaphor.is_indefinite
        # "الشركة" is the company last spoken of, which definite-repeats finds.
        more-than-a-noun?: not anaphor.is_bare
        same-owner?: not anaphor.is_possessed or distance(anaphor, candidate) <= 1
      examples:
        - "اجتمع [مَجْلِسُ الأَمْنِ]1 أمس. وأصدر [مجلـس الامن]1 قرارا."

precise-constructs:
  replace: true
  anaphors: anaphor.has_tree
  search: {sentences: 0, direction: both, limit: 8}
  rules:
    apposition:
      when:
        appositive: anaphor.head is appos and anaphor.larger == none
        its-anchor: (anaphor.head.parent.mention otherwise anaphor.head.parent.parent.mention) == candidate
        same-number?: anaphor.number agrees with candidate.number
        # "حمص، سوريا" says where.
        not-two-places?: not (anaphor.head.is_proper and candidate.head.is_place)
      examples:
        - "تحدثت [ليلى]1، [مديرة المدرسة]1."
    relative-pronoun:
      when:
        relative: anaphor.head.is_relative and anaphor.head.letters matches /^ا?ل/
        described: anaphor.head.described.mention == candidate
      examples:
        - "وصل [الكتاب [الذي]1 طلب[ه]1 [الطالب]2]1."
    # ضمير الفصل
    copula-pronoun:
      when:
        copula: anaphor.head.is_copula
        subject: anaphor.head.parent.child(nsubj) == candidate.head
        whole-subject: candidate.larger == none
      examples:
        - "[الهدف]1 [هو]1 السلام."

names:
  after: precise-constructs
  anaphors: anaphor.is_name and anaphor.is_first
  candidates: candidate.is_name
  search: {limit: 8}
  when:
    shared-word: anaphor.name_words overlaps candidate.name_words
    not-nested: not nested(anaphor, candidate)
    same-kind?: anaphor.animacy agrees with candidate.animacy
    same-title?: anaphor.title_gender agrees with candidate.title_gender
    same-complement?: >-
      anaphor.name_complement == candidate.name_complement or anaphor.name_complement == none
      and not candidate.head.is_institution
  rules:
    shorter-name:
      when:
        no-new-name: anaphor.name_words subset of candidate.name_words
      examples:
        - "وصل [الرئيس سامي الخطيب]1. وتحدث [الخطيب]1."
        - "وصل [خالد بن سالم]1. وغادر [سالم]2."
    longer-name:
      when:
        no-other-name: candidate.entity.name_words subset of anaphor.name_words
        same-end: anaphor.head.name_start.name_end.name_part in candidate.name_words
      examples:
        - "فاز [الخطيب]1. وتحدث [سامي الخطيب]1."

definite-repeats:
  after: names
  anaphors: anaphor.is_first and anaphor.is_common and not anaphor.is_indefinite and not anaphor.is_possessed
  candidates: candidate.is_nominal
  search: {limit: 6}
  when:
    not-nested: not nested(anaphor, candidate)
  rules:
    same-noun:
      when:
        same-number?: anaphor.number agrees with candidate.number
        same-noun: anaphor.heads == candidate.heads
        same-gender?: anaphor.gender agrees with candidate.gender
        no-new-words?: anaphor.content_words subset of candidate.content_words
        near?: distance(anaphor, candidate) <= 20
        not-a-part: not anaphor.is_quantified
        not-a-time?: not anaphor.head.is_time and length(anaphor.heads) > 1
      examples:
        - "افتتحت [مدرسة جديدة]1. وتضم [المدرسة]1 مكتبة."
        - "وصل [وزير الصحة]1. وغادر [وزير العدل]2."
    the-country:
      when:
        the-country: anaphor.is_bare and anaphor.head.spelling in ["البلاد", "البلد"]
        country: candidate.head.is_country
        near: distance(anaphor, candidate) <= 2
      examples:
        - "تعاني [تونس]1 من الجفاف. وتستورد [البلاد]1 القمح."
    the-city:
      when:
        the-city: anaphor.is_bare and anaphor.head.key == "مدينه"
        city: candidate.head.letters in plain(@cities) and candidate.head.is_proper
        near: distance(anaphor, candidate) <= 2
      examples:
        - "زرنا [دمشق]1. وكانت [المدينة]1 هادئة."

repeats: remove
strict-head: remove
proper-head: remove

reflexives:
  replace: true
  anaphors: anaphor.is_third_pronoun and anaphor.is_first
  search: {sentences: 1, direction: both, limit: 12}
  when:
    agree: can_stand_for(anaphor, candidate)
  rules:
    # التوكيد
    emphasis:
      when:
        emphatic: anaphor.head.previous.is_emphatic
        its-noun: >-
          (anaphor.head.previous.parent if anaphor.has_tree else anaphor.head.previous.previous.phrase_noun)
          == candidate.head
      examples:
        - "حضر [الوزير نفس[ه]1]1."
    # "الذين آمنوا"
    relative-subject:
      when:
        ending: anaphor.head.is_subject_ending and anaphor.head.previous.before_verb.is_relative
        described: anaphor.head.previous.clause_describes == candidate.head
        not-a-thing: candidate.head.key != "ما"
      examples:
        - "جاء [الذين]1 صبر[وا]1."
    own-subject:
      when:
        reflexive: anaphor.head.is_reflexive and not anaphor.head.previous.is_emphatic and anaphor.head.is_punctuated
        subject: anaphor.head.own_clause.agent == candidate.head
      examples:
        - "زار [خالد]1 صديق[ه]1 ولام [سالم]2 نفس[ه]2."

pronouns:
  replace: true
  anaphors: anaphor.is_third_pronoun and (anaphor.is_first or anaphor.has_tree and not anaphor.entity.is_nominal)
  candidates: candidate.person == Third and not candidate.head.previous.is_emphatic
  search: {sentences: 8, limit: 22}
  least-score: 0
  prefer:
    # A text without punctuation is cut into verses, which are shorter than sentences.
    recent: 7 - (2 if anaphor.head.is_punctuated else 0.5) * distance(anaphor, candidate)
    mentions-between: -0.15 * abs(anaphor.position - candidate.position)
    subject: 2.5 if candidate.is_subject
    object: 1 if candidate.is_object
    genitive: -1 if candidate.is_genitive
    conjunct: -1.5 if candidate.head is conj or candidate.larger != none
    pronoun: (0.5 if candidate.head.resumes and not candidate.head.is_possessive else 2) if candidate.is_pronoun
    name: 1 if candidate.is_name and not candidate.head.is_place
    person: 1.5 if candidate.animacy == Anim and candidate.is_nominal
    organisation: 1.5 if listed(candidate.head, @organisation-nouns)
    same-role: >-
      3 if candidate.is_object and (anaphor.is_object or anaphor.head.previous is ADP
      and anaphor.head.previous.previous is VERB) and anaphor.head.own_clause.clause_before == candidate.head.own_clause
    topic: 0.3 * min(frequency(candidate.heads), 5)
    time: -3 if candidate.head.is_time
    no-noun: -3 if candidate.head.is_demonstrative or candidate.head.is_relative or candidate.is_predicate
    # "تم التعرف عليه": a verbal noun that stands for the clause's verb.
    action: -4 if candidate.is_common and listed(candidate.head.governing_verb, @impersonal-verbs)
    # "حاجتهم إليها"
    own-noun: -4 if anaphor.head.previous is ADP and anaphor.head.parent == candidate.head and not anaphor.head.resumes
    unknown-number: -1 if candidate.number == none
    group: -1 if anaphor.number == Plur and candidate.number == Sing
    # "أعلن الوزير استقالته"
    own-subject: >-
      3 if anaphor.head.is_possessive and anaphor.head.own_clause.agent == candidate.head
      and not dominates(anaphor.head.own_clause.overt_subject, anaphor.head)
    # "قال الوزير إنه"
    speaker: 3 if anaphor.head.reporting_clause.agent == candidate.head
    # "في كلمته قال الوزير"
    subject-to-come: 3 if candidate > anaphor
    # "الكتاب الذي قرأته"
    resumptive: >-
      9 if anaphor.head.described == candidate.head and anaphor.head.resumes and not anaphor.head.is_possessive
      else 6 if anaphor.head.described == candidate.head
    # "الملك وزوجته", "تطوير المدينة وحمايتها"
    first-conjunct: >-
      6 if candidate.animacy == Anim
      and (anaphor.head.coordinated_with == candidate.head or anaphor.head.before_conjunction == candidate.last)
    parallel: >-
      9 if is_genitive_of_first_conjunct(candidate, anaphor)
      and (candidate.animacy == Anim or not anaphor.needs_a_person)
    needs-a-person: (2.5 if candidate.animacy == Anim else -3 if candidate.is_thing) if anaphor.needs_a_person
    # "دول عدة، منها مصر"
    among: 4 if anaphor.head.names_a_whole and candidate.number == Plur and candidate.is_nominal
    not-people: -6 if anaphor.agreement == MascPlur and candidate.is_thing
    free-relative: >-
      10 if anaphor.head.free_relative == candidate.head and anaphor.agreement == MascSing
      and not anaphor.head.is_possessive
    # "خضاب الدم، وهو بروتين"
    gloss: >-
      4 - 0.7 * (anaphor.head.position - candidate.last.position)
      if anaphor.head.opens_a_gloss and candidate.last.position > anaphor.head.position - 6
    # An object is seldom its own verb's unspoken subject.
    own-verb: -6 if is_agent_of_own_active_verb(candidate, anaphor) and is_object_disjoint_from_subject(anaphor.head)
  when:
    agree?: can_stand_for(anaphor, candidate)
    same-gender-as-namesakes?: >-
      not candidate.is_name or candidate.number != Sing or anaphor.gender agrees with candidate.entity.gender
    not-its-own-part: not inside(anaphor, candidate) or anaphor.head.resumes
  rules:
    agreeing:
      examples:
        - "وصلت [الوزيرة]1 مع [خالد]2. وألقت كلمت[ها]1."
        - "اشترى [الطالب]1 [كتبا]2 وقرأ[ها]2."
        - "وصل [خالد وسالم]1 ومع[هما]1 هدية."
        - "قابل [المدير]1 [الطالبين]2 وشكر[هما]2."
        - "قابلت [المعلمات]1 [الآباء]2 في مدرست[هن]1."
        - "دخل [المعلمون]1 [المدارس]2 وفتحوا أبواب[ها]2 لطلاب[هم]1."
        - "وصل [خالد]1 واستقبل[ه]1 [الوزير]2."
        - "أصيب [20 شخصا]1 في [الحادث]2، بين[هم]1 طفل."
        - "قرأت [ليلى]1 [رسالة كتبت[ها]2]2."
        - "قال [وزير الدفاع]1 إن[ه]1 استقال."
        - "قررت [الحكومة]1 تطوير [القرية]2 وحمايت[ها]2."
    subject-to-come:
      search: {sentences: 0, direction: forward}
      when:
        subject: anaphor.head.main_clause.overt_subject == candidate.head
        whole-subject: candidate.larger == none
        in-an-adverbial: >-
          anaphor.head.is_possessive and (anaphor.head < anaphor.head.main_clause or anaphor.head.top_phrase is obl)
        no-other-pronoun: anaphor.head.main_clause has no child(obj and child.is_attached)
      examples:
        - "تحدث [خالد]1. ومن جانب[ه]2 رحب [الوزير]2 بالفكرة."

cataphora:
  rules:
    main-subject:
      when:
        number: remove
        gender: remove
        agree?: can_stand_for(anaphor, candidate)
      examples:
        - "رغم أن[ها]1 قديمة بقيت [الجسور]1."

# Learned. It leaves what it can't decide to the pronoun sieve.
ranked-pronouns:
  before: pronouns
  anaphors: anaphor.is_third_pronoun and anaphor.is_first and anaphor.head.is_in_verses
  candidates: candidate.person == Third
  search: {sentences: 10, limit: 30}
  when:
    not-its-own-part: not inside(anaphor, candidate)
    agree: can_stand_for(anaphor, candidate)
  classifier:
    learner: ranker
    use: [mention, anaphor, candidate, pair, entity]
    threshold: 0.02
    trees: 100
    depth: 5
