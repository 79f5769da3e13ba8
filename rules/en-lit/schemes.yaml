# LitBank keeps singletons, and ends a possessor before its 's.
litbank:
  singletons: true
  drop:
    role: mention.source == "roles"
  last: mention.bare_last
  choose:
    first:
      when:
        may-be-marked: mention.may_be_marked
      among: mention.beginnings
      classifier: {learner: ranker, use: [span, beginning], trees: 100}
    last:
      when:
        may-be-marked: mention.may_be_marked
      among: mention.endings
      classifier: {learner: ranker, use: [span, ending], trees: 150}
