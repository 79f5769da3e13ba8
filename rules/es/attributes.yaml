# What Spanish adds to the attributes of the romance pack. Word lists are matched against `key`, the lemma in lower case.
# layout: 2 (keep this line in a copy: it tells that the copy extends romance)

words:
  is_contracted: word.lower == "el" and word.previous.lower in ["de", "a"] and not word.space_before
  # "Lo" before an adjective, "de" or "que" is an article.
  is_personal_pronoun: >-
    word is ((PRON and not det or Poss=Yes) and PronType=Prs) and not word.is_neuter_article
  is_neuter_article: >-
    word.lower == "lo" and (word is Definite=Def or word.next is (ADJ or ADP) and word.space_before
    or word.next.lower in ["que", "cual", "más"])
  is_relative: >-
    word is (PRON or DET or ADV) and word has ancestor(acl)
    and (word is PronType=Rel or word.lower matches /^(donde|cuy[oa]s?)$/)
  # Treebanks hang a name's bracketed acronym or affiliation from it as one of its parts.
  is_bracketed_part: word is flat and word.previous.form == "("
  # "La Junta de Andalucía" is shortened to "la Junta", and "Pedro de la Rosa" to "la Rosa".
  core:
    institution: word if word is PROPN and word.is_determined and word.next is ADP and word has child(flat)
  is_determined: word has child(det or case and Definite=Def)
  stands_for_a_clause: word.lower == "lo" and (word.parent.key in @speech-verbs or word.parent.key in @clause-verbs)

mentions:
  # For a name with no type from the parser, AnCora's tags end in a letter for it.
  type:
    tagged-person: PERSON if mention.head.xpos == "np0000p"
    tagged-organisation: ORG if mention.head.xpos == "np0000o"
    tagged-place: LOC if mention.head.xpos == "np0000l"
    time: DATE if mention.head.key in @time-nouns
    person-noun: PERSON if mention.head.key in @person-nouns
    organisation-noun: ORG if mention.head.key in @organisation-nouns
    country: LOC if mention.is_country
    place-noun: LOC if mention.head.key in @town-nouns or mention.head.key == "país"
    given-name: PERSON if mention.given_name in @female-names or mention.given_name in @male-names
    full-name: >-
      PERSON if mention.head is PROPN and mention.head.ner == none and not mention.head.is_determined
      and (mention.head.core is flat and mention.head.core.previous is PROPN or mention.is_speaking)
  is_country: mention.is_name and join(between(mention.head, mention.head.core).lower, " ") in @countries

  # Nouns that writers use in turn for one thing.
  sense:
    replace: true
    government: Government if mention.head.key in ["gobierno", "ejecutivo", "gabinete"]
    parliament: Parliament if mention.head.key in ["parlamento", "cámara", "congreso", "asamblea"]
    council: Council if mention.head.key in ["ayuntamiento", "consistorio"]
    firm: Firm if mention.head.key in ["empresa", "compañía", "firma", "multinacional"]
    team: Team if mention.head.key in ["equipo", "conjunto", "club", "selección"]
    meeting: Meeting if mention.head.key in ["reunión", "encuentro", "cumbre", "cita", "entrevista", "partido", "choque"]
    agreement: Agreement if mention.head.key in ["acuerdo", "pacto", "convenio", "tratado"]
    law: Law if mention.head.key in ["ley", "norma", "normativa", "decreto", "directiva", "legislación"]
    report: Report if mention.head.key in ["informe", "estudio", "documento", "texto"]
    plan: Plan if mention.head.key in ["plan", "proyecto", "iniciativa", "propuesta"]
    film: Film if mention.head.key in ["película", "filme", "cinta"]
    book: Book if mention.head.key in ["libro", "novela", "obra"]
    accident: Accident if mention.head.key in ["accidente", "siniestro", "suceso", "incidente"]
    attack: Attack if mention.head.key in ["atentado", "ataque"]
    election: Election if mention.head.key in ["elección", "comicio", "comicios"]
    ruling: Ruling if mention.head.key in ["sentencia", "fallo", "resolución"]
    contest: Contest if mention.head.key in ["torneo", "campeonato", "competición"]
    king: King if mention.head.key in ["rey", "monarca", "soberano"]

  # Spans
  wide_last: last([mention.last, mention.head.full_last])
  is_set_off: >-
    (mention.head is appos and mention.larger == none or mention.head.is_bracketed_part)
    and mention.first.previous.form in [",", "(", ":", "-"]
  is_closed_by_next_mark:
    own-bracket: mention.is_set_off and mention.first.previous.form == "(" and mention.wide_last.next.form == ")"
    own-comma: mention.is_set_off and mention.first.previous.form == "," and mention.wide_last.next.form == ","
    comma-of-a-dependent: >-
      mention.wide_last.next.form == "," and dominates(mention.head, mention.wide_last.next.parent.parent)
      and mention.wide_last.next.parent.leftmost.form == ","
