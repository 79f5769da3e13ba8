# The Chinese passes, from most to least precise. In examples, spans with the same number corefer, those with different
# numbers don't, ¶ is a new paragraph and {name} a new speaker.
replace: true

# Outside newswire, pruning leaves few such pairs.
chinese-head-match:
  search: {sentences: 0}
  rules:
    nested:
      when:
        same-head: anaphor.larger == candidate
        no-coordination: not candidate.is_coordination
      examples:
        - "[刘芳的丈夫[陈志强]1]1在外地。"

discourse:
  search: {limit: 8}
  rules:
    same-speaker:
      when:
        both-i: anaphor.is_speaker and candidate.is_speaker
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[我]1把[我]1的大衣落在火车上了，没有人给[我]1打电话。"
    same-addressee:
      when:
        both-you: anaphor.is_addressee and candidate.is_addressee
        same-voice: anaphor.voice == candidate.voice
        same-turn: not anaphor.has_named_voice or anaphor.head.turn == candidate.head.turn
      examples:
        - "[你]1要是快一点，[你]1就能赶上火车。"
    same-group:
      when:
        both-we: anaphor.is_speakers and candidate.is_speakers
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[我们]1迷路了，没有人来找[我们]1。"
    same-addressees:
      when:
        both-you: anaphor.is_addressees and candidate.is_addressees
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[你们]1先走，我去找[你们]1。"

named-speakers:
  search: {direction: both, limit: 4}
  rules:
    name-of-a-speaker:
      when:
        name: '[anaphor.personal_name, anaphor.foreign_given_name] overlaps candidate.called'
        speaking: candidate.is_speaker
      examples:
        - "{王丽} [我]1先走了。{张强} [王丽]1总是很忙。"
    shared-we:
      search: {sentences: 2}
      when:
        both-we: anaphor.is_speakers and candidate.is_speakers and candidate < anaphor
        named: anaphor.has_named_voice and candidate.has_named_voice
      examples:
        - "{安} [我们]1去哪儿？{波} [我们]1回家。"
    you-and-we:
      search: {sentences: 2}
      when:
        pair: anaphor.is_addressees and candidate.is_speakers
        answer: anaphor.voice != candidate.voice and anaphor.has_named_voice
      examples:
        - "{安} [你们]1去哪儿？{波} [我们]1回家。"

quoted-speakers:
  anaphors: anaphor.head.speech != none and anaphor.head.inner_speech == none and not anaphor.has_named_voice
  candidates: not candidate.is_conjunct
  search: {direction: both, limit: 4}
  rules:
    reported-by:
      when:
        i: anaphor.is_speaker
        reporter: anaphor.head.reporter == candidate.head
        one-person?: candidate.number != Plur
      examples:
        - "[李梅]1说：“[我]1迟到了。”"
        - "「[我]1遲到了。」[李梅]1說。"
        - "[张强]1说：“他大喊：‘[我]2不去了。’[我]1很失望。”"
        - "[小明]1说： ¶ “[我]1不去了。”"
    said-to:
      when:
        you: anaphor.is_addressee
        hearer: anaphor.head.hearer == candidate.head
      examples:
        - "[李梅]1对[张强]2说：“[我]1送[你]2回家。”"
    answering:
      when:
        you: anaphor.is_addressee and anaphor.head.hearer == none
        other-speaker: (anaphor.head.answered.reporter otherwise anaphor.head.answer.reporter) == candidate.head
        someone-else: anaphor.head.reporter.key != candidate.head.key
      examples:
        - "[李梅]1说：“[我]1迟到了。” ¶ [张强]2说：“[我]2送[你]1。”"
    taking-turns:
      when:
        i: anaphor.is_speaker and anaphor.head.reporter == none
        last-but-one: anaphor.head.answered.answered.reporter == candidate.head
      examples:
        - "[李梅]1说：“天黑了。” ¶ [张强]2说：“快走吧。” ¶ “[我]1走不动了。”"

vocatives:
  anaphors: anaphor.is_addressee and not anaphor.entity.is_name
  search: {sentences: 0, direction: both}
  rules:
    called-by-name:
      when:
        vocative: candidate.is_vocative
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[王老师]1，[您]1什么时候回来？"

# Any other 你 is the one whom the turn is addressed to.
addressees:
  anaphors: anaphor.is_addressee and anaphor.entity.named_speaker == none
  search: {direction: both, limit: 4}
  prefer:
    speaking: 1 if candidate.is_speaker
  rules:
    listener:
      when:
        same-party: anaphor.party == candidate.party
        not-called-otherwise: >-
          not anaphor.entity.is_vocative or anaphor.entity.foreign_given_name overlaps candidate.called
      examples:
        - "{安} [我]1把钥匙给[你]2了。{波} [你]1没给[我]2。"
    by-name:
      when:
        name: anaphor.called overlaps [candidate.personal_name, candidate.foreign_given_name]
        not-called-otherwise: not anaphor.entity.is_vocative
      examples:
        - "{张强} [你]1先走吧。{王丽} 好。{陈立} [王丽]1总是很忙。"

exact-string:
  search: {limit: 8}
  when:
    same-text: anaphor.string == candidate.string
  rules:
    same-name:
      when:
        name: (anaphor.is_name or anaphor.is_coordination) and length(anaphor.string) > 1
      examples:
        - "[上海]1下雨了。很多人离开了[上海]1。"
        - "[臺灣]1很熱。他們喜歡[台湾]1。"
    same-phrase:
      when:
        phrase: anaphor.is_common and not anaphor.is_bare
        definite?: not anaphor.is_indefinite
        no-time?: not anaphor.is_time
        same-owner?: >-
          anaphor.possessor is not PRON or anaphor.voice == candidate.voice and distance(anaphor, candidate) < 5
      examples:
        - "[那辆红色的汽车]1停在门口。谁也不认识[那辆红色的汽车]1。"
        - "[一场大雨]1袭击了沿海。下周[一场大雨]2将袭击山区。"
    # A bare noun may be definite, or may speak of a kind.
    same-noun:
      when:
        bare: anaphor.is_common and anaphor.is_bare
        particular?: anaphor.string not in @vague-nouns
        no-time?: not anaphor.is_time
        no-role?: not anaphor.is_role and not candidate.is_role
        near?: anaphor.is_one_of_a_kind or distance(anaphor, candidate) < 5
        talked-about?: anaphor.is_one_of_a_kind or anaphor.is_subject or candidate.is_subject
        no-small-talk?: not anaphor.has_named_voice or anaphor.is_one_of_a_kind
      examples:
        - "[母亲]1在做饭。我去帮[母亲]1。"

precise-constructs:
  search: {sentences: 0, direction: both}
  rules:
    apposition:
      when:
        appositive: anaphor.head is appos and anaphor.larger == none
        its-anchor: anaphor.head.parent.mention == candidate
        no-example: candidate.last_word.right.lemma != "等"
        same-number?: anaphor.number agrees with candidate.number
      examples:
        - "[新市长]1，[李梅]1，宣布开幕。"
    copula:
      when:
        predicate: anaphor.is_predicate and anaphor.is_nominal and not anaphor.copula.left.lemma matches /^[不没]/
        its-subject: (anaphor.head.child(nsubj) otherwise anaphor.head.parent.child(nsubj)) == candidate.head
        whole-subject: candidate.larger == none
        particular?: >-
          candidate.is_name or candidate.is_pronoun or candidate.is_pointed_at
          or candidate.head.lemma matches /^[这那]$/
        one-thing?: not anaphor.is_coordination
        no-second-name?: not (anaphor.is_name and candidate.is_name)
        same-animacy?: candidate.animacy != Anim or anaphor.animacy == Anim
      examples:
        - "[李梅]1是[这所学校的校长]1。"
        - "[海南]1是[中国]2的一部分。"
    called:
      when:
        name: anaphor.is_name and (anaphor.last_word.right == none or anaphor.last_word.right is PUNCT)
        verb: anaphor.first.left.lemma matches /^(名?叫做?|原名|又名|人称)$/
        named: anaphor.word_before_verb == candidate.last_word and candidate.head is not (nmod or conj)
        whole: candidate.larger == none
      examples:
        - "村里有[一个老人]1叫[赵德福]1。"

abbreviations:
  anaphors: >-
    anaphor.is_name or anaphor.is_coordination or anaphor.is_bare and (length(anaphor.string) == 2 or anaphor.is_group)
  search: {limit: 6, direction: both}
  prefer:
    earlier: 1 if candidate < anaphor
  when:
    not-nested: not nested(anaphor, candidate)
  rules:
    with-or-without-title:
      when:
        same-name: anaphor.personal_name == candidate.personal_name
        whole-name: >-
          not anaphor.is_surname_only or anaphor.titles overlaps candidate.titles or anaphor.titles == none
          and candidate.titles == none
        earlier: candidate < anaphor
      examples:
        - "[陈水扁总统]1发表了讲话。[陈水扁]1随后离开。"
    part-of-a-foreign-name:
      when:
        part: (anaphor.personal_name otherwise anaphor.string) in candidate.name_parts
        shorter: anaphor.personal_name != candidate.personal_name
      examples:
        - "[萨达姆·侯赛因]1发表了讲话。[萨达姆]1随后离开。"
        - "[安娜·伯格]1起诉了[卡尔·伯格]2。"
    surname-and-title:
      when:
        short: anaphor.is_surname_only
        same-surname: anaphor.surname == candidate.surname
        full: candidate.full_name != none
        same-title?: >-
          anaphor.titles agrees with candidate.titles or anaphor.title in ["先生", "女士", "小姐", "老师", "总", "老"]
        same-gender?: anaphor.stated_gender agrees with candidate.likely_gender
        not-together?: not same_clause(anaphor, candidate)
      examples:
        - "[陈水扁总统]1发表了讲话。[陈总统]1随后离开。"
        - "[林文雄教授]1发表了演讲。[林教授]1随后回答了问题。"
        - "[王建国医生]1来了。[王律师]2还没有来。"
    given-name:
      when:
        given: (anaphor.personal_name otherwise anaphor.string) in [candidate.given_name, candidate.long_surname]
      examples:
        - "[方鸿渐]1回到了上海。[鸿渐]1很累。"
        - "[岸田文雄]1访问了美国。[岸田]1没有发表讲话。"
    country-initial:
      when:
        initial: anaphor.string == candidate.country_initial
        no-country-itself: anaphor.string not in @countries and candidate < anaphor
      examples:
        - "[多米尼加]1举行了大选。[多国]1的选民很踊跃。"
    place-without-suffix:
      when:
        same-place: anaphor.short_place == candidate.short_place
        one-is-short: (anaphor.proper_text == anaphor.short_place) != (candidate.proper_text == candidate.short_place)
        earlier: candidate < anaphor
      examples:
        - "[北京市]1发布了新规。[北京]1将限制车辆。"
        - "[吉林省]1的省会不是[吉林市]2。"
    organisation-without-suffix:
      when:
        same-name: anaphor.short_organisation in [candidate.short_organisation, candidate.brand]
        shorter: anaphor.proper_text != candidate.proper_text
        organisation: (anaphor.type == ORG or candidate.type == ORG) and anaphor.type != LOC and candidate.type != LOC
        earlier: candidate < anaphor
      examples:
        - "[华为公司]1发布了新手机。[华为]1没有公布价格。"
    initials:
      when:
        initials: anaphor.string == candidate.initials
        shorter: anaphor.string != candidate.proper_text
      examples:
        - "[北京大学]1今天开学。[北大]1迎来了三千名新生。"
    another-order:
      when:
        shared: anaphor.conjuncts overlaps candidate.conjuncts
        same-members: anaphor.conjuncts == candidate.conjuncts and not anaphor.is_time
        earlier: candidate < anaphor
      examples:
        - "[中国和法国]1签署了协议。[法国与中国]1都很满意。"

strict-head-a:
  anaphors: anaphor.is_first and anaphor.may_repeat
  search: {order: tree, sentences: 12, limit: 12}
  rules:
    head-words-modifiers:
      when:
        same-head: anaphor.noun == candidate.noun
        no-new-words?: anaphor.content_words subset of candidate.entity.content_words
        same-modifiers?: anaphor.modifiers subset of candidate.modifiers
        not-nested?: not nested(anaphor, candidate)
        same-number?: anaphor.stated_number agrees with candidate.stated_number
        near?: anaphor.is_pointed_at or distance(anaphor, candidate) < 4
        talked-about?: >-
          anaphor.is_pointed_at or not anaphor.has_named_voice and (anaphor.is_subject or anaphor.is_one_of_a_kind
          or candidate.is_indefinite)
        not-together?: not same_clause(anaphor, candidate)
      examples:
        - "他们修了[一座石桥]1。[这座石桥]1很结实。"
        - "[北边的大门]1开着，[南边的大门]2关着。"

# The modifiers may come from any mention of the entity, or from its clauses.
strict-head-b:
  anaphors: anaphor.is_first and anaphor.may_repeat and anaphor.content_words != none
  search: {order: tree, sentences: 12, limit: 12}
  rules:
    head-words:
      when:
        same-head: anaphor.noun == candidate.noun
        no-new-words?: anaphor.content_words subset of candidate.entity.content_words
        no-new-owner?: anaphor.possessor is not PRON
        described?: not candidate.is_bare
        not-nested?: not nested(anaphor, candidate)
        same-number?: anaphor.stated_number agrees with candidate.stated_number
      examples:
        - "他们找到[一个装着珠宝的箱子]1。[珠宝箱子]1很重。"

# 这, 那 and 该 may add new words, or name only the kind of thing.
strict-head-c:
  anaphors: anaphor.is_first and anaphor.is_common and anaphor.is_pointed_at and not anaphor.is_time
  search: {order: tree, sentences: 5, limit: 12}
  when:
    not-nested?: not nested(anaphor, candidate)
    same-number?: anaphor.stated_number agrees with candidate.stated_number
    no-sort?: not anaphor.quantity matches /[种类样]/ or anaphor.quantity == candidate.quantity
  rules:
    head-modifiers:
      when:
        same-head: anaphor.noun in candidate.head_endings
        same-modifiers?: >-
          anaphor.modifiers subset of candidate.modifiers or candidate.modifiers == none or anaphor.places == none
          and anaphor.pointer.lemma matches /^[这该]/
      examples:
        - "镇上修了[一条隧道]1。[这条昂贵的隧道]1很短。"
    kind-of-thing:
      when:
        same-kind: anaphor.category == candidate.category
      examples:
        - "[清华大学]1今天开学。[该校]1迎来了三千名新生。"
        - "他读完了[《围城》]1。[这部小说]1很有趣。"
    title:
      when:
        same-title: anaphor.noun in candidate.titles
      examples:
        - "[教授林文雄]1发表了演讲。[这位教授]1随后回答了问题。"

proper-head:
  anaphors: anaphor.is_name and anaphor.is_first and anaphor.type != PERSON
  candidates: candidate.is_name
  search: {limit: 12}
  rules:
    same-name:
      when:
        same-name: anaphor.proper_text == candidate.proper_text
        same-places?: anaphor.places agrees with candidate.places
        same-numbers?: anaphor.numbers agrees with candidate.numbers
        not-nested?: not nested(anaphor, candidate)
      examples:
        - "他们来到[美丽的杭州]1。[雨中的杭州]1很安静。"

reflexives:
  anaphors: anaphor.head.is_reflexive and anaphor.is_pronoun
  search: {sentences: 1, limit: 20}
  rules:
    own-subject:
      when:
        subject: anaphor.last_agent == candidate.head
        whole-subject: candidate.larger == none
        same-voice: anaphor.voice == candidate.voice
      examples:
        - "[张强]1给[李梅]2看了[自己]1的照片。"

pronouns:
  anaphors: anaphor.is_third_person
  candidates: >-
    candidate.person == Third and not candidate.is_time and not candidate.head.is_reflexive and (candidate.is_nominal
    or candidate.is_pronoun)
  search: {order: tree, sentences: 4}
  # Candidates are tried from the highest score down. One that scores below 0 is not tried.
  least-score: 0
  prefer:
    start: 3
    # Distance
    sentences-between: -1.7 * distance(anaphor, candidate)
    mentions-between: -0.2 * (anaphor.position - candidate.position)
    other-paragraph: -1.5 if anaphor.head.paragraph != candidate.head.paragraph and not anaphor.has_named_voice
    other-voice: -2 if anaphor.head.speech != candidate.head.speech
    last-clause: 1 if anaphor.head.last_clause == candidate.head.clause_start
    same-clause: -0.5 if same_clause(anaphor, candidate) and not anaphor.is_owner
    # The candidate's place in its sentence
    subject: 1.8 if candidate.is_subject
    topic: 1 if candidate.head is dislocated
    first-in-sentence: 1 if candidate.first.starts_sentence
    object: 0.5 if candidate.is_object
    owner-of-a-subject: 0.5 if candidate.is_owner and candidate.head.parent is nsubj
    place: >-
      -2 if candidate.head has child(case and (child > candidate.head and child.lemma != "的"
      or child.lemma in ["在", "从", "于"])) or candidate.head.is_location_word
    modifier: -4 if candidate.is_modifier
    conjunct: -2.5 if candidate.is_conjunct
    # What the candidate is
    already-a-pronoun: 2 if candidate.is_pronoun
    same-pronoun: 1 if anaphor.head.lemma == candidate.head.lemma
    name: 1 if candidate.is_name
    counted: 0.5 if candidate.is_indefinite
    pointed-at: 1.5 if candidate.is_pointed_at
    repeated: 0.7 * min(frequency(candidate.heads), 5)
    vague: -3 if candidate.string in @vague-nouns
    coordination: 0.5 if candidate.is_coordination
    # How the two fit
    person: 4 if anaphor.animacy == Anim and candidate.animacy == Anim
    no-person: -1 if anaphor.animacy == Anim and candidate.animacy != Anim and not candidate.is_group
    thing-acting: >-
      -2 if anaphor.is_subject and anaphor.head.parent.lemma in @human-verbs and candidate.animacy != Anim
      and not candidate.is_animal
    animal: 3.5 if anaphor.animacy == Inan and candidate.is_animal
    same-gender: 2.5 if anaphor.gender == candidate.likely_gender
    other-gender: -4.5 if not anaphor.gender agrees with candidate.likely_gender
    plural: 3 if anaphor.number == Plur and candidate.number == Plur
    both-subjects: 0.5 if anaphor.is_subject and candidate.is_subject
    own-owner: >-
      0.5 if anaphor.is_owner and anaphor.head.last_subject == candidate.head and distance(anaphor, candidate) == 0
    # As an object, 他 is seldom the subject that is understood from an earlier clause.
    own-subject: >-
      -5 if anaphor.is_acted_on and anaphor.head.last_agent == candidate.head and distance(anaphor, candidate) == 0
    double-subject: -3 if anaphor.is_subject and candidate.is_subject and anaphor.head.parent == candidate.head.parent
  rules:
    agreeing:
      when:
        not-nested: not nested(anaphor, candidate)
        number?: >-
          anaphor.number agrees with candidate.stated_number or anaphor.head.lemma == "他们" and candidate.is_group
        gender?: anaphor.entity.gender agrees with candidate.entity.gender
        animacy?: >-
          anaphor.animacy agrees with candidate.entity.animacy or anaphor.head.lemma == "他们" and candidate.is_group
        # For precision, 他 and 她 also refuse a noun that is not known to be a person.
        both-known?: >-
          anaphor.animacy != Anim or candidate.animacy != none or candidate.is_name or candidate.is_group
          or candidate.is_subject
        not-the-speaker?: anaphor.head.reporter != candidate.head and not candidate.entity.is_speaking_here
        not-speaking?: not anaphor.voice in candidate.entity.named_speaker
      examples:
        - "[王建国]1昨天到了上海，[他]1今天去看[李小梅]2。[她]2很高兴。"
        - "[张强和李梅]1没赶上渡船，[他们]1只好走路。"
        - "[妹妹]1养了[一只猫]2，[她]1每天都喂[它]2。"

# 他 and 她 nearly always have an antecedent, however far back. In a conversation, that may be one who spoke before.
far-pronouns:
  anaphors: anaphor.is_third_person and anaphor.stated_gender != none and anaphor.is_first
  search: {sentences: 12}
  rules:
    same-gender:
      when:
        gender: anaphor.stated_gender == candidate.likely_gender
        someone-else: candidate.person == Third or candidate.is_speaker and candidate.party != anaphor.listener
        same-number: anaphor.number agrees with candidate.stated_number
        not-nested: not nested(anaphor, candidate)
        not-speaking?: not anaphor.voice in candidate.entity.named_speaker and anaphor.head.reporter != candidate.head
      examples:
        - "[奶奶]1坐下了。下雨了。天黑了。起风了。灯灭了。[她]1还在等。"

# 两人 and 双方 are the last two that were named together.
both:
  anaphors: anaphor.is_first and anaphor.string in ["两人", "二人", "俩人", "双方", "两国", "两者", "二者"]
  search: {sentences: 4}
  rules:
    last-pair:
      when:
        pair: count(candidate.conjuncts) == 2
        people: not anaphor.string matches /人/ or candidate.animacy == Anim
        names: not anaphor.string matches /[方国]/ or candidate.core is PROPN
      examples:
        - "[张强和李梅]1在北京见面。[两人]1谈了很久。"

# 那里 and 当地 are the place last named.
places:
  anaphors: anaphor.head.is_place_pointer and not anaphor.has_named_voice
  search: {sentences: 1, limit: 10}
  rules:
    last-place:
      when:
        place: >-
          candidate.type == LOC or candidate.core.lemma in @place-nouns and candidate.is_common
          or candidate.head.is_place_pointer
        no-modifier?: not candidate.is_modifier
        same-voice?: anaphor.voice == candidate.voice
        no-owner?: anaphor.first.left is not (PRON or PROPN)
      examples:
        - "他去年到了[成都]1，在[那里]1开了一家书店。"

# Learned: pairs that nearly always corefer.
lexical-pair:
  anaphors: anaphor.is_first
  search: {limit: 4}
  when:
    not-nested?: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
  rules:
    strings:
      when:
        likely: string_pair(anaphor, candidate) >= tSPU
    heads:
      when:
        likely: head_pair(anaphor, candidate) >= tHPU
