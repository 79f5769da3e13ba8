// The Why panel, which explains a mention or a pair.

import { createElement, formatCount, formatSigned, getElement, renderProse, setChildren } from "./common.js";

const HINT_LINES = [
  "Click a mention to see why it was linked. Click a second one to see why the two were, or why not.",
  "Any word can be clicked, and any run of words selected.",
  "By keyboard: Tab to the text, move with the arrow keys, select with Enter, go to gold with G and clear with Escape.",
];

/** Render the panel, or hints if `explanation` is null. Uses `actions.editSource` and `actions.relaxCondition`. */
export function renderExplanation(explanation, actions) {
  const panel = getElement("why");
  if (!explanation)
    return setChildren(
      panel,
      HINT_LINES.map((line) => createElement("p", { class: "hint" }, line)),
    );
  const { linked, reason, relaxations, steps } = explanation;
  const verdict = createElement("b", { class: linked ? "right" : "wrong" }, linked ? "✓ Linked. " : "✗ Not linked. ");
  setChildren(
    panel,
    createElement("p", { id: "reason", role: "status" }, verdict, renderProse(reason)),
    relaxations.map((path) =>
      createElement("button", { onclick: () => actions.relaxCondition(path) }, `Relax ${path}`),
    ),
    steps.map((step, index) => renderStep(step, index === 0 || step.rule.startsWith("constraints/"), actions)),
  );
  panel.scrollTop = 0;
}

function renderStep(
  { rule, summary, file, line, conditions, preferences, passed_over, classifier, confidence },
  open,
  actions,
) {
  const isFailing = (condition) => !condition.holds && !condition.relaxed;
  const failingConditions = conditions.filter(isFailing);
  const otherConditions = conditions
    .filter((condition) => !isFailing(condition))
    .map((condition) => renderCondition(condition, actions));
  const scores = Object.entries(preferences);
  const total = scores.reduce((sum, [, score]) => sum + score, 0);
  const renderCollapsed = (title, content) =>
    createElement("details", {}, createElement("summary", { class: "muted" }, title), content);
  return createElement(
    "details",
    { class: "step", open },
    createElement(
      "summary",
      {},
      createElement("code", {}, rule),
      " ",
      renderProse(summary),
      confidence !== null && createElement("span", { class: "muted" }, ` (confidence ${confidence.toFixed(2)})`),
    ),
    classifier && renderClassifier(classifier),
    failingConditions.map((condition) => renderCondition(condition, actions)),
    otherConditions.length > 0 &&
      (failingConditions.length || classifier
        ? renderCollapsed(formatCount(otherConditions.length, "other condition"), otherConditions)
        : otherConditions),
    scores.length > 0 &&
      createElement(
        "p",
        {},
        createElement("b", {}, `Preference ${+total.toFixed(2)}: `),
        scores.map(([name, score]) => `${name} ${formatSigned(score, 1)}`).join(", "),
      ),
    passed_over.length > 0 && [
      createElement("b", {}, "Passed over"),
      createElement(
        "ul",
        {},
        passed_over.map(({ candidate, why }) =>
          createElement("li", {}, renderProse(`“${candidate.text}” in sentence ${candidate.sentence}: ${why}`)),
        ),
      ),
    ],
    createElement("button", { class: "link", onclick: () => actions.editSource(file, line) }, "Edit this rule"),
  );
}

function renderCondition({ name, text, holds, flagged, relaxed, values, file, line }, actions) {
  const title = `${name}${flagged ? "?" : ""}`;
  return createElement(
    "div",
    { class: "condition" },
    createElement(
      "b",
      { class: holds ? "right" : "wrong", role: "img", "aria-label": holds ? "holds" : "fails" },
      holds ? "✓" : "✗",
    ),
    createElement(
      "div",
      {},
      createElement(
        "button",
        { class: "link", title: "Edit this condition", onclick: () => actions.editSource(file, line) },
        title,
      ),
      relaxed ? " (relaxed) " : " ",
      createElement("code", {}, text),
      createElement(
        "div",
        { class: "values" },
        Object.entries(values).map(([term, value]) =>
          createElement(
            "span",
            {},
            `${term} = `,
            createElement("b", {}, value.includes("“") ? renderProse(value) : createElement("bdi", {}, value)),
          ),
        ),
      ),
    ),
  );
}

function renderClassifier({ score, probability, threshold, runner_up, features }) {
  const formatScores = (scores) => `score ${scores.score.toFixed(2)}, probability ${scores.probability.toFixed(2)}`;
  return [
    createElement(
      "p",
      {},
      createElement("b", {}, "Classifier: "),
      `${formatScores({ score, probability })}, threshold ${threshold ?? "off"}.`,
      runner_up && renderProse(` Runner-up “${runner_up.candidate.text}”: ${formatScores(runner_up)}.`),
    ),
    createElement(
      "table",
      {},
      features.map(({ feature, value, weight }) =>
        createElement(
          "tr",
          {},
          createElement("td", {}, createElement("code", {}, feature), " = ", createElement("bdi", {}, value)),
          createElement("td", {}, formatSigned(weight)),
        ),
      ),
    ),
  ];
}
