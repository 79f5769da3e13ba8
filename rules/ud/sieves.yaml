# The passes, from most to least precise. Each sees the entities that the earlier ones built.

discourse:
  rules:
    same-speaker:
      when:
        both-i: anaphor.is_speaker and candidate.is_speaker
        same-voice: anaphor.voice == candidate.voice
    same-group:
      when:
        both-we: anaphor.is_speakers and candidate.is_speakers
        same-voice: anaphor.voice == candidate.voice
    same-addressee:
      when:
        both-you: anaphor.is_addressee and candidate.is_addressee
        same-voice: anaphor.voice == candidate.voice
        same-listener?: anaphor.head.addressee agrees with candidate.head.addressee
  search: {limit: 8}

quoted-speaker:
  anaphors: anaphor.is_speaker
  search: {direction: both}
  rules:
    reported-by:
      when:
        reporter: anaphor.head.reporter == candidate.head
        one-person?: candidate.number != Plur

exact-string:
  search: {limit: 8}
  rules:
    same-text:
      when:
        same-text: anaphor.string == candidate.string
        definite?: not anaphor.is_indefinite

precise-constructs:
  search: {sentences: 0, direction: both}
  rules:
    apposition:
      when:
        appositive: anaphor.head is appos and anaphor.larger == none
        its-anchor: anaphor.head.parent.mention == candidate
        same-number?: anaphor.number agrees with candidate.number
    copula:
      when:
        predicate: anaphor.is_predicate and anaphor.head has no child(Polarity=Neg)
        its-subject: anaphor.head.child(nsubj) == candidate.head
        whole-subject: candidate.larger == none
    relative-pronoun:
      when:
        relative: anaphor.head.is_relative
        modified-noun: anaphor.head.ancestor(acl).parent.mention == candidate

strict-head:
  anaphors: anaphor.is_first and not anaphor.is_pronoun and not anaphor.is_indefinite
  search: {order: tree, limit: 12}
  rules:
    head-words-modifiers:
      when:
        same-head: anaphor.head.core.key in candidate.entity.heads
        one-thing: not anaphor.is_coordination
        same-number?: anaphor.number agrees with candidate.number
        no-new-words?: anaphor.entity.content_words subset of candidate.entity.content_words
        same-modifiers?: anaphor.modifiers subset of candidate.modifiers
        not-nested?: not nested(anaphor, candidate)

proper-head:
  anaphors: anaphor.is_name and anaphor.is_first
  candidates: candidate.is_name
  search: {limit: 12}
  rules:
    shorter-name:
      when:
        shared-word: anaphor.name_words overlaps candidate.name_words
        no-new-name: anaphor.name_words subset of candidate.entity.name_words
        same-numbers?: anaphor.numbers agrees with candidate.numbers
        not-nested?: not nested(anaphor, candidate)

reflexives:
  anaphors: anaphor.is_pronoun and anaphor.head.is_reflexive and anaphor.person == Third
  search: {sentences: 0, direction: both}
  rules:
    own-subject:
      when:
        subject: anaphor.head.clause.subject == candidate.head
        whole-subject: candidate.larger == none

pronouns:
  anaphors: anaphor.is_pronoun and anaphor.person == Third and not anaphor.head.is_reflexive
  candidates: candidate.person == Third
  search: {order: tree, sentences: 3}
  prefer:
    recent: -2 * distance(anaphor, candidate)
    subject: 3 if candidate.is_subject
    object: 1 if candidate.is_object
    already-a-pronoun: 2 if candidate.is_pronoun
  rules:
    agreeing:
      when:
        not-nested: not nested(anaphor, candidate)
        number?: anaphor.entity.number agrees with candidate.entity.number
        gender?: anaphor.entity.gender agrees with candidate.entity.gender

# Learned: pairs that nearly always corefer.
lexical-pair:
  anaphors: anaphor.is_first
  search: {limit: 4}
  when:
    not-nested?: not nested(anaphor, candidate)
    same-number?: anaphor.number agrees with candidate.number
    third-person?: anaphor.person == Third and candidate.person == Third
  rules:
    strings:
      when:
        likely: string_pair(anaphor, candidate) >= tSPU
    heads:
      when:
        likely: head_pair(anaphor, candidate) >= tHPU
