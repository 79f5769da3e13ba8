# Raw text: spaCy's English models, and how their ClearNLP trees become Universal Dependencies.

model: en_core_web_md

# The models saw straight quotation marks in training.
characters: {"‘": "'", "’": "'", "“": '"', "”": '"'}

# Evidence for and against the guess that lines of "label: text" are a transcript.
field-labels:
  - '(?:from|to|b?cc|subject|re|sent|date|time|title|author|name|age|address|phone|e-?mail|location|status|note)s?'
  - '(?:warning|caution|error|info|debug|tip|hint|example|term|definition|description|summary|abstract|background)s?'
  - '(?:introduction|objective|aim|goal|method|result|conclusion|complaint|history|hpi|exam|examination|finding)s?'
  - '(?:assessment|impression|diagnosis|medication|allergies|subjective|treatment|plan|recommendation|pro|con)s?'
  - '(?:verdict|problem|issue|cause|solution|update|action|item|agenda|decision|step|task|todo|ingredient)s?'
  - '(?:experience|education|skill|rating|review|day|week|chapter|part|section)s?'
  - '(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|morning|afternoon|evening|p\.?s\.?)s?'
dialogue-markers:
  - '(?i)\b(?:i|me|my|we|(?-i:us)|our|you|your|let[''’]s|please|thanks|sorry)\b'
  - '(?i)^(?:hello|hi|hey|yes|yeah|okay|ok|oh|bye|goodbye|good (?:morning|afternoon|evening))\b'
  - '(?i)^(?:no|well|sure|right)[,.!]'

# The structure of raw text. The patterns for headings and continuations see two lines, joined by a line feed.
layout:
  headings:
    # The next line starts with a function word, which has a capital only at the start of a sentence.
    - >-
      (?x) [^\n]{1,58} \n ["“]? (?:The|An?|This|These|Those|There|He|She|It|They|We|You|His|Her|Its|Their|Our|Your|My
      |In|On|At|After|Before|When|While|If|Although|Because|Since|During) [ ] [a-z0-9]
    # The line is in title case or in capitals, and the next line is a sentence of its own.
    - >-
      (?x) (?=[^\n]{1,70}\n) (?:[A-Z0-9][\w'’&:.-]*+[ ] (?:(?:an?|the|and|of|in|on|for|to|with|at|&)[ ])*+){3,}
      [A-Z0-9][\w'’-]*+ \n [A-Z][\w'’-]*+ [ ] [^\n]*? \b[a-z]
    # The next line repeats the line's first or last word, as the lead of an article does.
    - '(?:([A-Z][\w-]{3,}+)[^\n,.]*\n\1\b|[^\n]*\b([A-Z][\w-]++)\n\2\b)'
  short-headings:
    # The line does not end in a name that the next line could continue, nor in a verb that needs an object.
    - '[A-Z0-9](?:[^\n]*[ ])?(?![A-Z])[^\s]*+(?<!ed)\n["“]?[A-Z]'
    # The line is in title case or in capitals, or is a single word.
    - >-
      (?x) (?:[A-Z0-9][^\s]*+[ ] (?:(?:an?|the|and|of|in|on|for|to|with|at|as|by|from|&|[-–—|])[ ])*+)*
      [A-Z0-9][^\s]*+ \n ["“]?[A-Z]
    # The next line starts with a function word, or with a full name.
    - >-
      (?x) [^\n]++ \n ["“]? (?:(?:The|An?|This|These|Those|There|He|She|It|They|We|You|His|Her|Its|Their|Our|Your|My
      |In|On|At|After|Before|When|While|If|Although|Because|Since|During|Mr|Mrs|Ms|Dr) \b)
    - '(?![^\n]*\b(?:[a-z]+ed|met|saw|told|said)\b)[A-Z][^\n]*\n[A-Z][a-z]+ [A-Z][a-z]+ [a-z]'
  continuations:
    - '[,;(&/–—-]\n'
    - >-
      (?x) \b (?:an?|the|and|or|but|nor|of|in|on|at|to|by|for|from|with|into|as|than|that|which|who|whom|whose|when|where
      |if|because|while|after|before|about|between|against|under|near|like|is|are|was|were|be|been|has|have|had|will|would
      |my|your|his|her|its|our|their|met|saw|told|said|says|gave|sent|took|Mr|Mrs|Ms|Dr|Prof|President|Professor) \n
    - '\n(?:And|Or|Nor|Of|Than)\b'
    # The line has the start of a sentence: a subject pronoun or a past auxiliary, and no question word before it.
    - >-
      (?x) \A (?!How|Why|What|Who|Where) [^\n]* \b(?:(?i:we|he|she|they)|I(?=[ ])|was|were|had)\b [^\n]* \n
      (?!(?:The|An?|This|He|She|It|They|We)[ ][a-z])
    # The next line starts with the end of a name.
    - '\b[A-Z][a-z]+\n(?!(?:Mr|Mrs|Ms|Dr|Prof|St|However|Today|Yesterday|First|Later|[A-Z][a-z]+ly)\b)[A-Z][a-z]+[.,;]'
    - '\A(?:The|An?) [^\n]*[A-Z][a-z]+\n(?!The )[A-Z][a-z]+ (?:of|and|for) '
  list-markers:
    - '(?:[-*+•◦▪‣●]|\d{1,2}[.)]|[a-z]\))[ \t]+(?:\[[ xX]\] )?(?=[^\s*])'
    - '[-*+•] +(?=\*+\w)'
  datelines:
    # "OSLO (Reuters) - ", "NEW YORK, March 3 (AP) — ", "(Newswire) - "
    - >-
      (?x) (?:[A-Z][A-Z.'’/-]++,?[ ] (?:[A-Z0-9][\w.'’/-]*+,?[ ]){0,6})? \([A-Z][A-Za-z .&-]{1,30}\)
      [ ]?(?:--?[ ]|--|[–—][ ]?) (?=["“]?[A-Z0-9])
    # "Oslo (AFP) - ". Without capitals or an agency, the start may be a defined term, so the group is parsed.
    - >-
      (?x) ((?:[A-Z][\w.'’/-]*+,?[ ]){1,4}) \([A-Z][A-Za-z .&-]{1,30}\) [ ]?(?:--?[ ]|--|[–—][ ]?) (?=["“]?[A-Z0-9])
    # "LONDON — ", "AUSTIN, Texas, May 4, 2026 /PRNewswire/ -- "
    - >-
      (?x) ((?=[A-Z. ]{4}) [A-Z][A-Z.'’/-]++ (?:[ ][A-Z][A-Z.'’-]++)*+ (?:,(?:[ ][A-Z0-9][\w.]*+,?){1,6})?)
      (?:[ ]/[\w -]++/)? (?:[ ](?:--?|[–—])[ ]|—) (?=["“]?[A-Z0-9])
  # An identifier is a name, unless it is spelt like a pronoun or a determiner.
  code-names:
    - >-
      (?x) (?!(?i:me|my|mine|we|us|ours?|you|yours?|he|him|his|she|hers?|its?|they|them|theirs?|\w*sel(?:f|ves)
      |this|that|these|those|the|an|who|whom|whose|which|what|one|here|there|each|all|any|some|both|none)\Z)
      [A-Za-z][\w.-]*\w
  mail-senders: ['From: *(\S.*)']
  mail-recipients: ['To: *(\S.*)']
  mail-headers:
    - '(?i)-{2,} ?(?:original|forwarded) message ?-{2,}'
    - '(?i)Subject:(?: *(?:re|fwd?):)* *(\S)?'
    - '(?i)(?:b?cc|date|sent|reply-to|importance|attachments|message-id|in-reply-to|mime-version|(?:content|x)-[\w-]+):'
  # "On Monday, Karl Holm wrote:", "On 3 May 2026 at 10:02 AM Karl Holm <karl@example.org> wrote:"
  mail-attributions:
    - '(?:.*(?:\d|\d [AP]M|,) )?(?![AP]M )("?[^\W\d][^,<>:]{0,60}(?:<[^<>]*>)?|<[^<>]*>) (?:wrote|writes):\Z'

relations: [acomp, agent, attr, auxpass, csubjpass, dative, dobj, intj, meta, neg, npadvmod, nsubjpass, oprd, pcomp,
  pobj, poss, preconj, predet, prep, prt, quantmod, relcl]

# The models predict these features, which English treebanks don't have and the UD validator rejects.
non-ud-features: [Aspect, ConjType, PunctSide, PunctType]

conversion:
  # UD hangs every conjunct from the first, and a conjunction from the conjunct after it.
  conjunctions:
    where: word is cc
    set:
      parent: word.parent.child(conj and child > word)
  conjuncts:
    where: word is conj and word.parent is conj
    set:
      parent: word.ancestor(not conj)

  # "out of the house", "from behind the door"
  double-prepositions:
    where: word is (prep or pcomp) and word is ADP and word.parent is (prep and ADP) and word.parent has no child(pobj)
    promote:
      parent-becomes: case
  prepositional-objects:
    where: word is (pobj or pcomp) and word.parent is (ADP or SCONJ or PART or prep or agent or dative)
    promote:
      parent-becomes: mark if word is (pcomp and (VERB or AUX)) else case
  prepositional-predicates:
    where: >-
      word is prep and word has child(case) and word.parent.lemma == "be" and word > word.parent
      and word.parent has no child(attr or acomp or ccomp or xcomp or expl)
    set:
      deprel: attr
  # A noun's own modifiers must be labelled before it takes over those of a copula.
  noun-modifiers:
    where: word is prep and word.parent is (NOUN or PROPN or PRON or NUM or DET or SYM or X)
    set:
      deprel: acl if word has child(mark) else nmod
  copulas:
    where: word is (attr or acomp) and word.parent.lemma == "be" and word.parent has no child(expl)
    promote:
      parent-becomes: cop

  labels:
    set:
      deprel:
        subject: nsubj if word is attr and word.parent has child(expl)
        passive-subject: nsubj:pass if word is nsubjpass
        passive-clause: csubj:pass if word is csubjpass
        passive: aux:pass if word is auxpass
        object: obj if word is (dobj or pobj)
        complement: xcomp if word is (attr or acomp or oprd or pcomp)
        indirect-object: (obl if word has child(case) else iobj) if word is dative
        agent: obl:agent if word is agent
        preposition: (advcl if word has child(mark) else obl) if word is prep
        possessor: nmod:poss if word is poss
        relative-clause: acl:relcl if word is relcl
        vocative: >-
          vocative if word is (npadvmod and PROPN) and word.ner == PERSON
          and (word.rightmost(not PUNCT).next.form == "," or word.leftmost(not PUNCT).previous.form == ",")
        bare-adverbial: (nmod:unmarked if word.parent is (NOUN or PROPN or NUM) else obl:unmarked) if word is npadvmod
        premodifier: compound if word is nmod and word < word.parent and word has no child(case)
        adverb: advmod if word is (neg or quantmod)
        particle: compound:prt if word is prt
        predeterminer: det:predet if word is predet
        preconjunct: cc:preconj if word is preconj
        interjection: discourse if word is intj
        other: dep if word is meta
