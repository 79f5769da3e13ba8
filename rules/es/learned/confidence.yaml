# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
format: 1
rules:
  discourse/same-speaker: {right: 0.728}
  discourse/same-group: {right: 0.767}
  discourse/same-addressee: {right: 0.735}
  precise-constructs/apposition: {right: 0.596}
  precise-constructs/copula: {right: 0.662}
  precise-constructs/relative-pronoun: {right: 0.847}
  precise-constructs/bracketed: {right: 0.729}
  quoted-speaker/reported-by: {right: 0.807}
  ranked-nouns/same-head: {right: 0.455, slope: 0.983}
  ranked-nouns/drafted: {right: 0.473, slope: 0.715}
  ranked-nouns/shared-name: {right: 0.48, slope: 1.139}
  ranked-nouns/description: {right: 0.507, slope: 0.646}
  reflexives/own-subject: {right: 0.56}
  reflexives/owner-is-subject: {right: 0.618}
  ranked-pronouns/ranker: {right: 0.497, slope: 0.655}
  cataphora/main-subject: {right: 0.473}
  lexical-pair/strings: {right: 0.723}
  lexical-pair/heads: {right: 0.723}
without-classifiers:
  discourse/same-speaker: {right: 0.728}
  discourse/same-group: {right: 0.767}
  discourse/same-addressee: {right: 0.736}
  exact-string/same-text: {right: 0.884}
  repeats/same-lemmas: {right: 0.592}
  repeats/same-name: {right: 0.703}
  repeats/same-stem: {right: 0.659}
  repeats/initials: {right: 0.786}
  precise-constructs/apposition: {right: 0.594}
  precise-constructs/copula: {right: 0.662}
  precise-constructs/relative-pronoun: {right: 0.847}
  precise-constructs/bracketed: {right: 0.74}
  strict-head/head-words-modifiers: {right: 0.652}
  proper-head/shorter-name: {right: 0.701}
  descriptions/synonym: {right: 0.808}
  descriptions/person: {right: 0.62}
  descriptions/organisation: {right: 0.28}
  descriptions/country: {right: 0.617}
  descriptions/town: {right: 0.351}
  quoted-speaker/reported-by: {right: 0.809}
  reflexives/own-subject: {right: 0.563}
  reflexives/owner-is-subject: {right: 0.624}
  pronouns/agreeing: {right: 0.588}
  cataphora/main-subject: {right: 0.481}
  lexical-pair/strings: {right: 0.731}
  lexical-pair/heads: {right: 0.731}
