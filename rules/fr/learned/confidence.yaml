# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
format: 1
rules:
  discourse/same-speaker: {right: 0.885}
  discourse/same-group: {right: 0.882}
  discourse/same-addressee: {right: 0.704}
  discourse/same-on: {right: 0.598}
  exact-string/same-text: {right: 0.633}
  repeats/same-lemmas: {right: 0.431}
  repeats/same-name: {right: 0.296}
  repeats/same-stem: {right: 0.405}
  repeats/initials: {right: 0.523}
  precise-constructs/apposition: {right: 0.634}
  precise-constructs/copula: {right: 0.376}
  precise-constructs/relative-pronoun: {right: 0.696}
  precise-constructs/shared-subject: {right: 0.593}
  strict-head/head-words-modifiers: {right: 0.3}
  proper-head/shorter-name: {right: 0.327}
  descriptions/synonym: {right: 0.636}
  descriptions/person: {right: 0.382}
  descriptions/country: {right: 0.602}
  quoted-speaker/reported-by: {right: 0.746}
  reflexives/own-subject: {right: 0.646}
  reflexives/owner-is-subject: {right: 0.646}
  ranked-pronouns/ranker: {right: 0.47, slope: 0.889}
  cataphora/main-subject: {right: 0.646}
  lexical-pair/strings: {right: 0.646}
  lexical-pair/heads: {right: 0.646}
without-classifiers:
  discourse/same-speaker: {right: 0.885}
  discourse/same-group: {right: 0.882}
  discourse/same-addressee: {right: 0.704}
  discourse/same-on: {right: 0.598}
  exact-string/same-text: {right: 0.633}
  repeats/same-lemmas: {right: 0.431}
  repeats/same-name: {right: 0.296}
  repeats/same-stem: {right: 0.405}
  repeats/initials: {right: 0.523}
  precise-constructs/apposition: {right: 0.634}
  precise-constructs/copula: {right: 0.376}
  precise-constructs/relative-pronoun: {right: 0.696}
  precise-constructs/shared-subject: {right: 0.593}
  strict-head/head-words-modifiers: {right: 0.3}
  proper-head/shorter-name: {right: 0.327}
  descriptions/synonym: {right: 0.636}
  descriptions/person: {right: 0.382}
  descriptions/country: {right: 0.601}
  quoted-speaker/reported-by: {right: 0.746}
  reflexives/own-subject: {right: 0.639}
  reflexives/owner-is-subject: {right: 0.639}
  pronouns/agreeing: {right: 0.684}
  cataphora/main-subject: {right: 0.639}
  lexical-pair/strings: {right: 0.501}
  lexical-pair/heads: {right: 0.513}
