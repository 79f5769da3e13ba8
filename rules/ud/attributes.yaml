# What the other files say about words and mentions. Where an attribute has cases, the first with a value counts.

words:
  is_personal_pronoun: word is PronType=Prs or word is (PRON and not Poss=Yes) and word.feats.PronType == none
  is_possessive: word is (Poss=Yes or nmod:poss or det:poss)
  is_reflexive: word is Reflex=Yes
  is_relative: word is (PRON and PronType=Rel)
  is_demonstrative: word is PronType=Dem

  # UD hangs a name from its first word, but the last is the one that is repeated.
  core: last(word.children(flat and (PROPN or X))) otherwise word
  key: lower(word.lemma)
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

mentions:
  is_coordination: mention.head has child(conj) and mention.head.child(conj) <= mention.last
  is_pronoun: mention.head.is_personal_pronoun and not mention.is_coordination
  is_name: mention.head.core is PROPN and not mention.is_coordination
  is_common: mention.head.core is NOUN and not mention.is_coordination
  is_nominal: mention.head is not (PRON or DET) and not mention.is_pronoun or mention.is_coordination
  is_indefinite: mention.head has child(det and (Definite=Ind or PronType=Ind)) and not mention.is_name
  is_subject: mention.head.role is nsubj
  is_object: mention.head.role is (obj or iobj)
  is_predicate: >-
    mention.head has child(cop) and mention.head has no child(case and child < mention.head) and mention.larger == none

  # A possessive's own features are those of the thing possessed, where it has the possessor's too.
  person:
    first: First if mention.is_pronoun and mention.head is Person=1
    second: Second if mention.is_pronoun and mention.head is Person=2
    third: Third
  number:
    coordination: Plur if mention.is_coordination
    possessor: mention.head.feats.Number[psor]
    feature: mention.head.feats.Number if mention.head is not (DET and Poss=Yes)
    learned: learned_number(mention)
  gender:
    possessor: mention.head.feats.Gender[psor]
    feature: mention.head.feats.Gender if mention.head is not (DET and Poss=Yes) and not mention.is_coordination
    learned: learned_gender(mention)
  animacy:
    person: Anim if mention.type == PERSON
    feature: mention.head.feats.Animacy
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
  heads: mention.head.core.key if mention.is_nominal and not mention.is_coordination
  content_words: mention.words(word.is_content).key
  modifiers: >-
    mention.head.children((amod or compound or nummod or flat or nmod) and child.is_content
    and child != mention.head.core).key
  numbers: mention.head.children(NUM).lower
  name_words: ([mention.head] + mention.head.children(flat or compound)).words(PROPN).lower

predicates:
  nested(a, b): a.first <= b.first and b.last <= a.last or b.first <= a.first and a.last <= b.last
  distance(a, b): abs(a.sentence - b.sentence)
  agree(a, b): a.entity.number agrees with b.entity.number and a.entity.gender agrees with b.entity.gender
