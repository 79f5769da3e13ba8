# What the other files say about words and mentions. Where an attribute has cases, the first with a value counts.

words:
  is_personal_pronoun: >-
    (word is PronType=Prs or word is (PRON or DET and Poss=Yes) and word.feats.PronType == none)
    and not word.is_relative and word has no child(det and PronType=Art)
  is_possessive: >-
    word is (Poss=Yes or nmod:poss or det:poss)
    or word is (PRON and nmod and Case=Gen) and word.parent is NOUN and word has no child(case)
  is_reflexive: word is Reflex=Yes
  is_own_possessive: word.is_possessive and word.is_reflexive
  # Treebanks differ on the tag, and some give no PronType.
  is_relative: >-
    word is (PRON or DET and (not det or Poss=Yes)) and word has ancestor(acl or advcl:relcl)
    and (word is PronType=Rel or word.feats.PronType == none and word.feats.Person == none and not word.is_possessive
    and word.ancestor(acl).leftmost(not (PUNCT or ADP)) == word)
  is_demonstrative: word is PronType=Dem

  # A name set right after a noun: "president Havel".
  apposed_proper: word.child(appos and PROPN and child > word and child.is_attached_closely) if word is NOUN
  is_attached_closely: word.leftmost is not PUNCT and word.leftmost.previous is not PUNCT
  # UD hangs a name from its first word, but the last is the one that is repeated.
  core: >-
    last((word.apposed_proper otherwise word)
    .children(flat and (PROPN or X) and (child.is_attached_closely or child.previous.form == "-")))
    otherwise word.apposed_proper otherwise word
  key: lower(word.lemma)
  is_upper_case: word.form != word.lower
  is_all_capitals: word.is_upper_case and replace(word.form, /^./, "") != replace(word.lower, /^./, "")
  is_content: word is (NOUN or PROPN or ADJ or NUM or X)

  # A later conjunct has the role of the first.
  role: word.parent if word is conj else word
  # A predicate with a copula heads its own clause.
  clause: word if word has child(cop) else word.role.parent
  # A verb without a subject takes the object or the subject of the verb that it hangs from.
  subject:
    own: word.child(nsubj)
    object-control: word.parent.child(obj or iobj) if word is xcomp and word.parent.controls_by_object
    shared: word.controller.child(nsubj) if word is (conj or xcomp)
  controls_by_object: word is VERB
  controller: word.ancestor(not (conj or xcomp) or ancestor has child(nsubj))
  # The nearest clause that has a subject, spoken or not. A clause that describes a noun has that noun.
  binding_clause: word.ancestor(ancestor.subject != none or ancestor.finite_verb != none or acl and VERB)
  binder: word.binding_clause.subject otherwise (word.binding_clause.parent if word.binding_clause is acl)
  # The main verb, for a word in a clause or phrase that comes before that verb's subject.
  fronted_in: word.ancestor((advcl or advmod or obl) and ancestor < ancestor.parent.child(nsubj)).parent
  finite_verb: word if word is VerbForm=Fin else word.child((aux or cop) and VerbForm=Fin)
  # For a reflexive possessive whose subject is left unspoken: the verb that shows its person and number.
  owners_verb: word.binding_clause.finite_verb if word.is_own_possessive and word.binder == none

  # What the document shows of its language.
  language_has_articles: >-
    word.previous(Definite=Def and (PronType=Art or NOUN)) != none
    or word.next(Definite=Def and (PronType=Art or NOUN)) != none
  language_has_gender: >-
    word.previous(NOUN and word.feats.Gender != none) != none or word.next(NOUN and word.feats.Gender != none) != none
  language_has_own_possessive: word.previous(word.is_own_possessive) != none or word.next(word.is_own_possessive) != none

  # Whether a possessive's gender and number are those of the thing possessed.
  agrees_with_possessed: >-
    word is Poss=Yes and (word is (DET or ADJ or Reflex=Yes) or word.feats.Gender == word.parent.feats.Gender
    and word.feats.Number == word.parent.feats.Number and word is not Case=Gen)
  # A feature may list several values, and common gender covers two.
  possible_genders: >-
    [Masc if word is Gender[psor]=Masc, Fem if word is Gender[psor]=Fem, Neut if word is Gender[psor]=Neut]
    if word.agrees_with_possessed
    else [Masc if word is (Gender=Masc or Gender=Com), Fem if word is (Gender=Fem or Gender=Com),
    Neut if word is Gender=Neut]

mentions:
  is_coordination: mention.head has child(conj) and mention.head.child(conj) <= mention.last
  is_pronoun: mention.head.is_personal_pronoun and not mention.is_coordination
  is_name: mention.head.core is PROPN and not mention.is_coordination
  is_common: mention.head.core is NOUN and not mention.is_coordination
  is_nominal: mention.head is not (PRON or DET) and not mention.is_pronoun or mention.is_coordination
  is_pointed_at: mention.head has child(det and PronType=Dem)
  is_marked_definite: >-
    mention.head is (Definite=Def or Definite=Cons) or mention.head.feats.Number[psor] != none or mention.is_pointed_at
    or mention.head has child((det or case) and Definite=Def or child.is_possessive)
  # Where there are no articles, a bare noun may well be definite.
  is_indefinite: >-
    mention.is_nominal and not mention.is_name and mention.head is not PROPN and not mention.is_marked_definite
    and (mention.head.language_has_articles or mention.is_quantified)
  is_quantified: >-
    mention.head has child(nummod and child < mention.head
    or det and not PronType=Dem and (Definite=Ind or PronType=Ind or PronType=Tot or PronType=Neg or PronType=Int))
  # "That one", where its gender shows that it stands for a noun.
  points_at_a_noun: >-
    mention.head is ((PRON or DET) and PronType=Dem and (Gender=Masc or Gender=Fem) and not Gender=Neut)
    and mention.head is not (det or amod or nmod) and mention.length == 1 and not mention.head.is_relative
    and mention.head.parent has no child(cop)
  is_subject: mention.head.role is nsubj
  is_object: mention.head.role is (obj or iobj)
  is_predicate: >-
    mention.head has child(cop) and mention.head has no child(case and child < mention.head) and mention.larger == none

  person:
    first: First if mention.is_pronoun and (mention.head.owners_verb otherwise mention.head) is Person=1
    second: Second if mention.is_pronoun and (mention.head.owners_verb otherwise mention.head) is Person=2
    third: Third
  number:
    coordination: Plur if mention.is_coordination
    possessor: mention.head.feats.Number[psor] if mention.head is Poss=Yes
    unspoken-subject: mention.head.owners_verb.feats.Number
    feature: >-
      (Plur if mention.head is Number=Ptan else mention.head.feats.Number)
      if not mention.head.agrees_with_possessed and not mention.head.feats.Number matches /,/
    determiner: mention.head.child(det and not Poss=Yes).feats.Number
    name: Sing if mention.is_name
    learned: learned_number(mention)
  gender:
    possessor: mention.head.feats.Gender[psor] if mention.head is Poss=Yes and count(mention.head.possible_genders) == 1
    feature: >-
      mention.head.feats.Gender
      if count(mention.head.possible_genders) == 1 and not mention.head.agrees_with_possessed
      and not mention.is_coordination
    determiner: >-
      mention.head.child(det and count(child.possible_genders) == 1 and not Poss=Yes).feats.Gender
      if not mention.is_coordination
    learned: learned_gender(mention)
  animacy:
    person: Anim if mention.type == PERSON
    feature: Anim if mention.head is Animacy=Hum else mention.head.feats.Animacy
    learned: learned_animacy(mention)
  type:
    recognised: (PERSON if mention.head.ner == PER else mention.head.ner) if mention.is_name

  # Coarse enough to be counted in a small corpus.
  kind:
    pronoun: join([mention.head.lower, mention.head.rel], " ") if not mention.is_nominal
    predicate: Predicate if mention.is_predicate
    appositive: Appositive if mention.head is appos
    coordination: Coordination if mention.is_coordination
    phrase: >-
      join([mention.head.upos, mention.head.child(det).lemma, Modified if mention.last > mention.head.core], " ")

  string: join(mention.words(not PUNCT).lower, " ") if mention.is_nominal
  string_to_head: join(between(mention.first, mention.head.core).words(not PUNCT).lower, " ") if mention.is_nominal
  # The same phrase in another case.
  lemma_string: >-
    join(mention.words(not (PUNCT or PronType=Art or det and PronType=Dem)).key, " ") if mention.is_nominal
  heads: mention.head.core.key if mention.is_nominal and not mention.is_coordination
  content_words: mention.words(word.is_content).key
  modifiers: >-
    mention.head.children((amod or compound or nummod or flat or nmod) and child.is_content
    and child != mention.head.core).key
  name_complements: mention.head.children((nmod or amod) and child.is_upper_case).core.key
  numbers: mention.head.children(NUM).lower
  name_words: >-
    ([mention.head, mention.head.apposed_proper] + mention.head.apposed_proper.children(flat)
    + mention.head.children((flat or compound) and (child < mention.head or child <= mention.head.core)))
    .words(PROPN).key
  # Lemmatisers often fail on inflected names.
  name_stem: >-
    replace(mention.head.core.key, /(?<=.{5}).+/, "")
    if mention.is_name and mention.head.core.feats.Case != none and length(mention.head.core.key) >= 5
  first_letters: >-
    join(replace(mention.words(word.is_content and word <= mention.head.name_last).lower, /(?<=.).+/, ""), "")
    if mention.length > 1 and mention.length < 8 and mention.word(word.is_content).is_upper_case
  capital_letters: >-
    mention.head.core.key
    if mention.is_nominal and length(mention.head.core.key) > 1 and mention.head.core.is_all_capitals

predicates:
  nested(a, b): a.first <= b.first and b.last <= a.last or b.first <= a.first and a.last <= b.last
  distance(a, b): abs(a.sentence - b.sentence)
  agree(a, b): a.entity.number agrees with b.entity.number and a.entity.gender agrees with b.entity.gender
