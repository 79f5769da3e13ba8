# The labels that rules may write without quotation marks. Any other is reported as a misspelling.
upos: [ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X]

# Other subtypes need no entry, unless they are spelt nearly like one of these.
deprel: [acl, advcl, advmod, amod, appos, aux, case, cc, ccomp, clf, compound, conj, cop, csubj, dep, det, discourse,
  dislocated, expl, fixed, flat, goeswith, iobj, list, mark, nmod, nsubj, nummod, obj, obl, orphan, parataxis, punct,
  reparandum, root, vocative, xcomp,
  acl:relcl, advcl:relcl, aux:pass, cc:preconj, compound:prt, csubj:pass, det:poss, det:predet, flat:name, nmod:desc,
  nmod:poss, nmod:unmarked, nsubj:pass, obl:agent, obl:arg, obl:unmarked]

ner: [CARDINAL, DATE, EVENT, FAC, GPE, LANGUAGE, LAW, LOC, MISC, MONEY, NORP, ORDINAL, ORG, PER, PERCENT, PERSON,
  PRODUCT, QUANTITY, TIME, WORK_OF_ART]

features:
  Abbr: [Yes]
  Animacy: [Anim, Hum, Inan, Nhum]
  Aspect: [Hab, Imp, Iter, Perf, Prog, Prosp]
  Case: [Abl, Abs, Acc, Dat, Erg, Gen, Ins, Loc, Nom, Par, Voc]
  Definite: [Com, Cons, Def, Ind, Spec]
  Degree: [Abs, Cmp, Equ, Pos, Sup]
  Foreign: [Yes]
  Gender: [Com, Fem, Masc, Neut]
  Mood: [Cnd, Imp, Ind, Jus, Opt, Pot, Sub]
  NumType: [Card, Dist, Frac, Mult, Ord, Range, Sets]
  Number: [Coll, Dual, Plur, Ptan, Sing]
  Person: ["0", "1", "2", "3", "4"]
  Polarity: [Neg, Pos]
  Polite: [Elev, Form, Humb, Infm]
  Poss: [Yes]
  PronType: [Art, Dem, Emp, Exc, Ind, Int, Neg, Prs, Rcp, Rel, Tot]
  Reflex: [Yes]
  Tense: [Fut, Imp, Past, Pqp, Pres]
  VerbForm: [Conv, Fin, Gdv, Ger, Inf, Part, Sup, Vnoun]
  Voice: [Act, Cau, Mid, Pass]
