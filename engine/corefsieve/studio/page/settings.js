// The settings panel: relaxation flags and thresholds.

import { createElement, getElement, setChildren } from "./common.js";

/** Render the panel. Uses `actions.setOverride`, `actions.saveSettings` and `actions.clearOverrides`. */
export function renderSettings({ flags, thresholds, overrides }, actions) {
  const hasOverrides = Object.values(overrides).some((section) => Object.keys(section).length);
  const pathsByRule = Map.groupBy(Object.keys(flags), (path) => path.slice(0, path.lastIndexOf("/")));
  const renderFlag = (path) =>
    createElement(
      "label",
      {},
      createElement("input", {
        type: "checkbox",
        checked: flags[path],
        "data-key": path,
        "aria-label": `Relax ${path}`,
        onchange: (event) => actions.setOverride("relaxed", path, event.target.checked),
      }),
      ` ${path.split("/").at(-1)}`,
    );
  setChildren(
    getElement("settings"),
    createElement(
      "div",
      { class: "float-right" },
      createElement(
        "button",
        { disabled: !hasOverrides, class: "primary", onclick: actions.saveSettings },
        "Save settings",
      ),
      " ",
      createElement("button", { disabled: !hasOverrides, onclick: actions.clearOverrides }, "Reset"),
    ),
    createElement("h2", {}, "Thresholds"),
    createElement(
      "div",
      { class: "thresholds" },
      thresholds.map((threshold) => renderSlider(threshold, actions)),
    ),
    createElement(
      "h2",
      {},
      "Relaxed conditions ",
      createElement("span", { class: "muted" }, "A ticked one is dropped from its rule."),
    ),
    [...pathsByRule].map(([rulePath, paths]) =>
      createElement("div", { class: "flags" }, createElement("code", {}, rulePath), paths.map(renderFlag)),
    ),
  );
}

// The leftmost step is "off".
function renderSlider({ name, values, value }, actions) {
  const steps = [null, ...new Set([...values, value ?? values[0]].sort((left, right) => left - right))];
  const valueLabel = createElement("output", {}, String(value ?? "off"));
  const input = createElement("input", {
    type: "range",
    min: 0,
    max: steps.length - 1,
    value: steps.indexOf(value),
    "data-key": name,
    "aria-label": name,
    "aria-valuetext": valueLabel.textContent,
    oninput: () => (valueLabel.textContent = steps[input.value] ?? "off"),
    onchange: () => actions.setOverride("thresholds", name, steps[input.value]),
  });
  return createElement("div", {}, createElement("code", { title: name }, name), input, valueLabel);
}
