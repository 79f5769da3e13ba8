# The French passes: changes to those of the romance pack, and new ones. The examples are model-written.
# layout: 2 (keep this line in a copy: it tells that the copy extends romance)

discourse:
  rules:
    same-speaker:
      examples:
        - "[Je]1 cherche [mon]1 manteau, mais personne ne [me]1 répond."
    same-on:
      when:
        both-on: anaphor.head.is_indefinite_on and candidate.head.is_indefinite_on
        same-voice: anaphor.voice == candidate.voice
        near?: distance(anaphor, candidate) <= 1
      examples:
        - "[On]1 mange ici et [on]1 dort là."

exact-string:
  rules:
    same-text:
      when:
        no-time?: anaphor.type != DATE
      examples:
        - "[Le train]1 était plein. Personne n'aimait [le train]1."

repeats:
  rules:
    same-lemmas:
      when:
        refers?: >-
          anaphor.type != DATE and anaphor.head is not NUM and (not anaphor.is_indefinite or anaphor.number == Plur)
      examples:
        - "La ville ouvre [un musée]1. Les enfants visiteront [ce musée]1."

precise-constructs:
  rules:
    apposition:
      when:
        name-and-description?: >-
          (anaphor.is_name or candidate.is_name) and (anaphor.is_common or candidate.is_common)
          and anaphor.first.previous.form == ","
      examples:
        - "[Claire Morel]1, [la directrice]1, a ouvert la séance."
    relative-pronoun:
      examples:
        - "Nous avons remercié [le médecin]1 [qui]1 était resté."
    shared-subject:
      when:
        verb: anaphor.is_shared_verb
        its-subject: anaphor.head.subject == candidate.head and candidate.larger == none
      examples:
        - "[Le chat]1 ouvre la porte et [regarde]1 la rue."

descriptions:
  rules:
    synonym:
      examples:
        - "Paul a acheté [une voiture]1. [Le véhicule]1 est neuf."
    person:
      when:
        subject?: anaphor.is_subject or anaphor.is_pointed_at
      examples:
        - "[Paul Martin]1 a visité l'usine. [Le ministre]1 a promis une aide."
    country:
      when:
        noun: anaphor.head.key in ["pays", "nation"] and anaphor.number == Sing
        name: candidate.is_country
      examples:
        - "[Le Portugal]1 manque d'eau. [Le pays]1 attend la pluie."

cataphora:
  rules:
    main-subject:
      examples:
        - "Malgré [leur]1 fatigue, [les marins]1 ont continué."

pronouns:
  candidates: candidate.person == Third and not candidate.is_shared_verb and not candidate.head.is_vague
  search: {sentences: 6}
  prefer:
    recent: -1.5 * distance(anaphor, candidate)
    already-a-pronoun: 3 if candidate.is_pronoun
    the-latter: -6 if anaphor.points_at_a_noun and candidate.is_subject
    time: -4 if candidate.type == DATE
    animate: 2 if candidate.type == PERSON
    person-acting: 2 if anaphor.is_speaking and candidate.type == PERSON
  rules:
    agreeing:
      examples:
        - "[Marie Dupont]1 a perdu [ses]1 clés."
        - "[Le pont]1 est fermé. [Il]2 faut attendre, car [il]1 est fragile."
        - "[Paul]1 a rencontré [le maire]2. [Celui-ci]2 était pressé."
        - "[Pierre]1 a appelé [sa sœur]2. [Elle]2 [lui]1 a répondu."

# Learned. It weighs what the hand-written sieves would do, and runs in their place.
ranked-pronouns:
  candidates: candidate.person == Third and not candidate.is_shared_verb and not candidate.head.is_vague
  classifier:
    replaces: [pronouns]
    match: head
