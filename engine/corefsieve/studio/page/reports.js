// The score display, the Changes panel and the Errors panel.

import { createElement, formatCount, formatSigned, getElement, setChildren } from "./common.js";

/** Render the word count, the CoNLL score and its change since the baseline. */
export function renderScore({ diff: { score, gained, lost }, mistakes, words }) {
  const changeCount = gained.links + lost.links;
  getElement("changes-tab").textContent = changeCount ? `Changes (${changeCount})` : "Changes";
  setChildren(
    getElement("score"),
    mistakes.length > 0 &&
      createElement("b", { class: "wrong" }, "✗ The saved rules have errors; this is the last result. "),
    words > 0 && createElement("span", { class: "muted" }, `${formatCount(words, "word")} `),
    score && ["CoNLL ", createElement("b", { class: "figure" }, score.after.toFixed(2)), " "],
    score &&
      (changeCount > 0 || score.change !== 0) && [
        createElement(
          "b",
          { class: score.change < 0 ? "wrong" : "right" },
          `${score.change < 0 ? "▼" : "▲"} ${formatSigned(score.change)}`,
        ),
        score.interval &&
          createElement(
            "span",
            { class: "muted", title: "95% interval, by resampling documents" },
            ` (${formatSigned(score.interval[0])} to ${formatSigned(score.interval[1])})`,
          ),
      ],
  );
}

/** Render the diff against the baseline. Uses `actions.goToCase` and `actions.resetBaseline`. */
export function renderChanges({ gained, lost }, actions) {
  const hint =
    "No link differs from the baseline. Edit a rule, a flag or a threshold, and what it changes is listed here.";
  if (!gained.links && !lost.links)
    return setChildren(getElement("changes"), createElement("p", { class: "hint" }, hint));
  const renderSection = (name, { links, right, wrong, cases }, isGain) =>
    links > 0 && [
      createElement(
        "h2",
        {},
        `${formatCount(links, "link")} ${name}`,
        right !== null && `: ${right} right, ${wrong} wrong`,
      ),
      cases.map((linkCase) =>
        renderCase(
          linkCase,
          actions,
          linkCase.right !== null &&
            createElement(
              "b",
              { class: linkCase.right === isGain ? "right" : "wrong" },
              linkCase.right ? "right " : "wrong ",
            ),
        ),
      ),
      cases.length < links && createElement("p", { class: "muted" }, `And ${links - cases.length} more.`),
    ];
  setChildren(
    getElement("changes"),
    createElement("button", { class: "float-right", onclick: actions.resetBaseline }, "Make this the baseline"),
    renderSection("gained", gained, true),
    renderSection("lost", lost, false),
  );
}

function renderCase(linkCase, actions, verdict) {
  return createElement(
    "button",
    { class: "case", onclick: () => actions.goToCase(linkCase) },
    createElement(
      "span",
      { class: "muted" },
      verdict,
      linkCase.rule && [createElement("code", {}, linkCase.rule), " "],
      linkCase.document,
    ),
    createElement(
      "span",
      { dir: "auto" },
      linkCase.pieces.map((segment, index) => (index % 2 ? createElement("mark", {}, segment) : segment)),
    ),
  );
}

/** Render the error and rule statistics, or a hint if `statistics` is null. */
export function renderErrors(statistics, actions) {
  const hint = "Open a corpus with gold annotation to see the commonest errors and each rule's precision.";
  if (!statistics) return setChildren(getElement("errors"), createElement("p", { class: "hint" }, hint));
  const renderTable = (headings, rows) =>
    createElement(
      "table",
      {},
      createElement(
        "tr",
        {},
        headings.map((heading) => createElement("th", { scope: "col" }, heading)),
      ),
      rows.map(([name, ...cells]) =>
        createElement(
          "tr",
          {},
          createElement("td", {}, createElement("code", {}, name)),
          cells.map((cell) => createElement("td", {}, cell)),
        ),
      ),
    );
  const rules = statistics.rules.filter(({ rule, links }) => links && rule.includes("/"));
  setChildren(
    getElement("errors"),
    createElement("h2", {}, "The commonest errors"),
    statistics.errors.map(({ kind, count, cases }) =>
      createElement(
        "details",
        {},
        createElement("summary", {}, createElement("b", {}, count), ` ${kind}`),
        cases.flatMap((linkCase) => [
          renderCase(linkCase, actions),
          ...linkCase.edges.flatMap(({ predicted, annotated }) => [
            renderCase(predicted, actions, "predicted "),
            renderCase(annotated, actions, "annotated "),
          ]),
        ]),
      ),
    ),
    createElement("h2", {}, "Rules"),
    renderTable(
      ["rule", "links", "right", "other edges", "wrong link", "precision"],
      rules.map(({ rule, links, right, other_edges, wrong_links, precision }) => [
        rule,
        links,
        right,
        other_edges,
        wrong_links,
        precision?.toFixed(1) ?? "–",
      ]),
    ),
    renderTable(["extraction", "extracted", "right", "spurious", "missed"], statistics.extraction.map(Object.values)),
    renderTable(["pruning", "pruned", "missed"], statistics.pruning.map(Object.values)),
  );
}
