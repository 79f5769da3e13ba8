# Written by `corefsieve tune`: how often each rule's links are right. A classifier's rule also has a slope. Its link's
# log odds are those of that figure, plus the slope times those of the classifier's own probability.
format: 1
rules:
  same-style/same-title-and-name: {right: 0.885}
  other-styles/given-name: {right: 0.675}
  other-styles/bare-surname: {right: 0.447}
  other-styles/title-and-surname: {right: 0.589}
  discourse/same-speaker: {right: 0.968}
  discourse/same-addressee: {right: 0.61}
  short-forms/acronym: {right: 0.71}
  short-forms/spelt-out: {right: 0.414}
  short-forms/demonym: {right: 0.82}
  ranked-nominals/same-text: {right: 0.55, slope: 0.52}
  ranked-nominals/same-head: {right: 0.369, slope: 0.376}
  ranked-nominals/drafted: {right: 0.655, slope: 0.586}
  ranked-nominals/description: {right: 0.551, slope: 0.244}
  reflexives/own-subject: {right: 0.908}
  reflexives/owner-is-subject: {right: 0.9}
  ranked-pronouns/nearby: {right: 0.458, slope: 0.952}
  ranked-pronouns/same-pronoun: {right: 0.543, slope: 1.025}
  ranked-pronouns/drafted: {right: 0.33, slope: 0.805}
  ranked-pronouns/ahead: {right: 0.255, slope: 0.682}
  ranked-speech/same-voice: {right: 0.734, slope: 0.318}
  ranked-speech/earlier-speech: {right: 0.504, slope: 0.28}
  ranked-speech/someone: {right: 0.507, slope: 0.553}
  ranked-speech/reported: {right: 0.708, slope: 0.481}
  ranked-speech/drafted: {right: 0.647, slope: 0.635}
  ranked-strays/character: {right: 0.311, slope: 0.301}
  ranked-strays/someone: {right: 0.374, slope: 0.4}
  lexical-pair/strings: {right: 0.805}
  lexical-pair/heads: {right: 0.805}
without-classifiers:
  same-style/same-title-and-name: {right: 0.854}
  other-styles/given-name: {right: 0.607}
  other-styles/bare-surname: {right: 0.416}
  other-styles/title-and-surname: {right: 0.552}
  discourse/same-speaker: {right: 0.958}
  discourse/same-group: {right: 0.707}
  discourse/same-addressee: {right: 0.604}
  exact-string/same-text: {right: 0.752}
  relaxed-string/same-text-to-head: {right: 0.275}
  short-forms/acronym: {right: 0.571}
  short-forms/spelt-out: {right: 0.382}
  short-forms/demonym: {right: 0.571}
  strict-head/head-words-modifiers: {right: 0.348}
  strict-head-b/head-words: {right: 0.261}
  strict-head-c/head-modifiers: {right: 0.362}
  proper-head/same-surname: {right: 0.13}
  proper-head/first-name: {right: 0.351}
  proper-head/full-name-later: {right: 0.24}
  proper-head/same-name: {right: 0.386}
  relaxed-head/word-of-a-name: {right: 0.23}
  descriptions/country: {right: 0.251}
  descriptions/place: {right: 0.389}
  descriptions/organisation: {right: 0.194}
  descriptions/person: {right: 0.25}
  quoted-speaker/reported-by: {right: 0.706}
  conversation/named-listener: {right: 0.579}
  conversation/speaker-by-name: {right: 0.579}
  conversation/said-to: {right: 0.621}
  conversation/said-together: {right: 0.464}
  conversation/answering: {right: 0.449}
  conversation/answering-i: {right: 0.645}
  conversation/opening: {right: 0.572}
  conversation/taking-turns: {right: 0.381}
  conversation/taking-turns-i: {right: 0.583}
  shared-we/said-by-another: {right: 0.806}
  vocatives/you: {right: 0.847}
  speaker-and-another/we: {right: 0.288}
  reflexives/own-subject: {right: 0.936}
  reflexives/owner-is-subject: {right: 0.926}
  cataphora/main-subject: {right: 0.34}
  pronouns/agreeing: {right: 0.836}
  far-pronouns/same-gender: {right: 0.599}
  lexical-pair/strings: {right: 0.645}
  lexical-pair/heads: {right: 0.638}
