# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
format: 1
rules:
  chinese-head-match/nested: {right: 0.277}
  discourse/same-speaker: {right: 0.662}
  discourse/same-addressee: {right: 0.606}
  discourse/same-group: {right: 0.487}
  discourse/same-addressees: {right: 0.382}
  named-speakers/name-of-a-speaker: {right: 0.448}
  named-speakers/shared-we: {right: 0.412}
  named-speakers/you-and-we: {right: 0.413}
  quoted-speakers/reported-by: {right: 0.415}
  quoted-speakers/said-to: {right: 0.557}
  quoted-speakers/answering: {right: 0.382}
  quoted-speakers/taking-turns: {right: 0.476}
  vocatives/called-by-name: {right: 0.255}
  addressees/listener: {right: 0.58}
  addressees/by-name: {right: 0.243}
  exact-string/same-name: {right: 0.434}
  exact-string/same-phrase: {right: 0.219}
  exact-string/same-noun: {right: 0.355}
  precise-constructs/apposition: {right: 0.453}
  precise-constructs/copula: {right: 0.578}
  precise-constructs/called: {right: 0.544}
  abbreviations/with-or-without-title: {right: 0.191}
  abbreviations/part-of-a-foreign-name: {right: 0.262}
  abbreviations/surname-and-title: {right: 0.262}
  abbreviations/given-name: {right: 0.538}
  abbreviations/country-initial: {right: 0.316}
  abbreviations/place-without-suffix: {right: 0.446}
  abbreviations/organisation-without-suffix: {right: 0.316}
  abbreviations/initials: {right: 0.316}
  abbreviations/another-order: {right: 0.316}
  strict-head-a/head-words-modifiers: {right: 0.131}
  strict-head-b/head-words: {right: 0.21}
  strict-head-c/head-modifiers: {right: 0.092}
  strict-head-c/kind-of-thing: {right: 0.188}
  strict-head-c/title: {right: 0.188}
  proper-head/same-name: {right: 0.205}
  reflexives/own-subject: {right: 0.288}
  pronouns/agreeing: {right: 0.487}
  far-pronouns/same-gender: {right: 0.412}
  both/last-pair: {right: 0.36}
  places/last-place: {right: 0.558}
  lexical-pair/strings: {right: 0.558}
  lexical-pair/heads: {right: 0.558}
