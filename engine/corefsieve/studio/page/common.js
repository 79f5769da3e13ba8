// DOM helpers, formatting, the API client and the task queue.

export const getElement = (id) => document.getElementById(id);

/** Create an element. Attributes named `on*` are event listeners. String children become text, never markup. */
export function createElement(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return setChildren(node, ...children);
}

/** Replace the children, skipping falsy ones except 0. Focus moves to the new element with the same `data-key`. */
export function setChildren(parent, ...children) {
  const focusedKey = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focusedKey) parent.querySelector(`[data-key="${CSS.escape(focusedKey)}"]`)?.focus({ preventScroll: true });
  return parent;
}

/** Wrap quotations in <bdi>, so that they keep their text direction inside an English sentence. */
export const renderProse = (text) =>
  text
    .split(/(“[^”]*”)/)
    .map((segment, index) => (index % 2 ? ["“", createElement("bdi", {}, segment.slice(1, -1)), "”"] : segment));

export const formatSigned = (number, digits = 2) =>
  `${+number.toFixed(digits) < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;

export const formatCount = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** POST an action and return its JSON response. On an HTTP error, throw an Error with a `status` property. */
export async function callApi(action, parameters = {}) {
  const token = new URLSearchParams(location.search).get("token");
  const headers = { "Content-Type": "application/json", Authorization: `token ${token}` };
  const request = { method: "POST", headers, body: JSON.stringify(parameters) };
  const response = await fetch(`api/${action}`, request).catch(() => {
    throw new Error("The studio has stopped. Start it again in the terminal.");
  });
  const body = await response.json().catch(() => ({ error: `The studio failed: ${response.statusText}.` }));
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

let queue = Promise.resolve();
let pendingCount = 0;

/** Run tasks serially, so that a stale response never overwrites a newer one. Errors are shown in the alert. */
export function enqueueTask(task) {
  pendingCount += 1;
  getElement("busy").hidden = false;
  queue = queue
    .then(task)
    .catch((error) => {
      getElement("alert").hidden = false;
      getElement("alert").firstChild.textContent = error.message;
    })
    .finally(() => {
      pendingCount -= 1;
      getElement("busy").hidden = !pendingCount;
    });
  return queue;
}

export const isQueueIdle = () => !pendingCount;
