# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
format: 1
rules:
  discourse/same-speaker: {right: 0.957}
  precise-constructs/apposition: {right: 0.764}
  precise-constructs/copula: {right: 0.764}
  other-names/alias: {right: 0.764}
  named-topic/person: {right: 0.764}
  named-topic/company: {right: 0.764}
  named-topic/product: {right: 0.764}
  dislocation/fronted-phrase: {right: 0.764}
  reporting-pronoun/last-subject: {right: 0.764}
  precise-constructs/relative-pronoun: {right: 0.764}
  precise-constructs/role: {right: 0.764}
  short-forms/acronym: {right: 0.853}
  short-forms/spelt-out: {right: 0.796}
  short-forms/demonym: {right: 0.894}
  ranked-nominals/same-text: {right: 0.552, slope: 0.813}
  ranked-nominals/same-head: {right: 0.447, slope: 0.708}
  ranked-nominals/drafted: {right: 0.594, slope: 0.422}
  ranked-nominals/part-of-a-name: {right: 0.642, slope: 1.539}
  ranked-nominals/broader-noun: {right: 0.678, slope: 1.764}
  ranked-nominals/description: {right: 0.432, slope: 1.027}
  ranked-speech/same-voice: {right: 0.473, slope: 0.885}
  ranked-speech/nearby: {right: 0.557, slope: 0.519}
  ranked-speech/drafted: {right: 0.492, slope: 0.751}
  ranked-speech/group: {right: 0.487, slope: 0.857}
  quoted-speaker/reported-by: {right: 0.817}
  conversation/named-listener: {right: 0.583}
  conversation/speaker-by-name: {right: 0.798}
  conversation/said-to: {right: 0.547}
  conversation/said-together: {right: 0.676}
  conversation/answering: {right: 0.676}
  conversation/answering-i: {right: 0.676}
  conversation/opening: {right: 0.547}
  conversation/taking-turns: {right: 0.676}
  conversation/taking-turns-i: {right: 0.676}
  vocatives/you: {right: 0.671}
  speaker-and-another/we: {right: 0.764}
  reflexives/own-subject: {right: 0.878}
  reflexives/owner-is-subject: {right: 0.863}
  cataphora/main-subject: {right: 0.398}
  ranked-pronouns/nearby: {right: 0.45, slope: 0.924}
  ranked-pronouns/same-pronoun: {right: 0.462, slope: 0.757}
  ranked-pronouns/drafted: {right: 0.503, slope: -0.287}
  ranked-pronouns/ahead: {right: 0.451, slope: 0.919}
  lexical-pair/strings: {right: 0.764}
  lexical-pair/heads: {right: 0.764}
without-classifiers:
  discourse/same-speaker: {right: 0.957}
  discourse/same-group: {right: 0.849}
  discourse/same-addressee: {right: 0.816}
  exact-string/same-text: {right: 0.776}
  relaxed-string/same-text-to-head: {right: 0.456}
  precise-constructs/apposition: {right: 0.758}
  precise-constructs/copula: {right: 0.758}
  other-names/alias: {right: 0.758}
  named-topic/person: {right: 0.758}
  named-topic/company: {right: 0.758}
  named-topic/product: {right: 0.758}
  dislocation/fronted-phrase: {right: 0.758}
  reporting-pronoun/last-subject: {right: 0.758}
  precise-constructs/relative-pronoun: {right: 0.758}
  precise-constructs/role: {right: 0.758}
  short-forms/acronym: {right: 0.772}
  short-forms/spelt-out: {right: 0.698}
  short-forms/demonym: {right: 0.416}
  strict-head/head-words-modifiers: {right: 0.569}
  strict-head-b/head-words: {right: 0.384}
  strict-head-c/head-modifiers: {right: 0.352}
  proper-head/same-surname: {right: 0.342}
  proper-head/first-name: {right: 0.462}
  proper-head/full-name-later: {right: 0.426}
  proper-head/same-name: {right: 0.288}
  relaxed-head/word-of-a-name: {right: 0.476}
  descriptions/country: {right: 0.724}
  descriptions/place: {right: 0.531}
  descriptions/organisation: {right: 0.397}
  descriptions/person: {right: 0.593}
  descriptions/synonym: {right: 0.524}
  events/verb-and-noun: {right: 0.385}
  quoted-speaker/reported-by: {right: 0.817}
  conversation/named-listener: {right: 0.677}
  conversation/speaker-by-name: {right: 0.776}
  conversation/said-to: {right: 0.393}
  conversation/said-together: {right: 0.698}
  conversation/answering: {right: 0.288}
  conversation/answering-i: {right: 0.507}
  conversation/opening: {right: 0.321}
  conversation/taking-turns: {right: 0.63}
  conversation/taking-turns-i: {right: 0.63}
  shared-we/said-by-another: {right: 0.563}
  vocatives/you: {right: 0.775}
  speaker-and-another/we: {right: 0.572}
  reflexives/own-subject: {right: 0.878}
  reflexives/owner-is-subject: {right: 0.862}
  cataphora/main-subject: {right: 0.37}
  pronouns/agreeing: {right: 0.7}
  far-pronouns/same-gender: {right: 0.573}
  demonstratives/plural: {right: 0.422}
  demonstratives/repeated: {right: 0.423}
  lexical-pair/strings: {right: 0.758}
  lexical-pair/heads: {right: 0.758}
