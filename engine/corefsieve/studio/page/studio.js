// The entry point: page state, span selection and event handlers.

import { callApi, createElement, enqueueTask, getElement, isQueueIdle, setChildren } from "./common.js";
import { Editor } from "./editor.js";
import { renderChanges, renderErrors, renderScore } from "./reports.js";
import { renderSettings } from "./settings.js";
import { TextView } from "./text.js";
import { renderExplanation } from "./why.js";

const POLL_INTERVAL_MS = 1500;
const tabs = [...document.querySelectorAll("[role=tab]")];
const textView = new TextView((span) => enqueueTask(() => toggleSpan(span)));
const editor = new Editor(() => refreshPage());
let state = { document: 0 };
let selectedSpans = [];
let statisticsRevision;

const runAction = (action, parameters) => enqueueTask(() => callApi(action, parameters).finally(() => refreshPage()));

const actions = {
  editSource: (file, line) => enqueueTask(() => editor.goToLocation(file, line)),
  relaxCondition: (path) => actions.setOverride("relaxed", path, true),
  saveSettings: () => runAction("keep_settings"),
  clearOverrides: () => runAction("settings", { relaxed: {}, thresholds: {} }),
  resetBaseline: () => runAction("baseline"),
  setOverride: (kind, name, value) =>
    enqueueTask(async () => {
      const { overrides } = state.settings;
      await callApi("settings", { ...overrides, [kind]: { ...overrides[kind], [name]: value } });
      await refreshPage();
    }),
  goToCase: ({ index, anaphor, candidate }) =>
    enqueueTask(async () => {
      if (index !== state.document) await refreshPage(index);
      selectedSpans = candidate ? [anaphor, candidate] : [anaphor];
      textView.scrollToSpan(anaphor);
      await refreshExplanation();
      selectTab(getElement("why-tab"));
      getElement("why").focus();
    }),
};

async function refreshPage(documentIndex = state.document) {
  const previousState = state;
  state = await callApi("state", { document: documentIndex });
  renderScore(state);
  getElement("pack").textContent = `Pack: ${state.pack}`;
  getElement("classifiers-switch").hidden = state.classifiers === null;
  getElement("classifiers").checked = state.classifiers;
  if (state.textRevision !== previousState.textRevision || state.document !== previousState.document) {
    const { blocks } = state.documents.length ? await callApi("text", { document: state.document }) : { blocks: [] };
    setChildren(
      getElement("document"),
      state.documents.map((name, index) => createElement("option", { selected: index === state.document }, name)),
    );
    getElement("document").hidden = !state.documents.length;
    textView.setText(blocks, state.language);
    selectedSpans = [];
  }
  renderMentions();
  renderChanges(state.diff, actions);
  renderSettings(state.settings, actions);
  await editor.applyState(state);
  await refreshExplanation();
  await refreshStatistics();
}

function renderMentions() {
  const gold = getElement("show-gold").checked ? state.gold : null;
  getElement("gold-switch").hidden = !state.gold;
  getElement("headings").hidden = !gold;
  textView.setMentions(state.mentions, gold, getElement("unlinked").checked);
}

// A second span completes a pair, and a third starts a new selection. A selected span is deselected; null clears all.
async function toggleSpan(span) {
  const remainingSpans = selectedSpans.filter((selectedSpan) => String(selectedSpan) !== String(span));
  if (!span || remainingSpans.length < selectedSpans.length) selectedSpans = span ? remainingSpans : [];
  else
    selectedSpans =
      selectedSpans.length === 1 ? [...selectedSpans, span].sort((left, right) => right[0] - left[0]) : [span];
  await refreshExplanation();
  if (span) selectTab(getElement("why-tab"));
}

async function refreshExplanation() {
  textView.setSelection(selectedSpans);
  const explanation = selectedSpans.length
    ? await callApi("explain", { document: state.document, spans: selectedSpans })
    : null;
  renderExplanation(explanation, actions);
  const { anaphor, candidate } = (selectedSpans.length === 1 && explanation.linked && explanation.steps[0]) || {};
  const linkedMention = anaphor?.token_start === selectedSpans[0]?.[0] ? candidate : anaphor;
  if (linkedMention) textView.setSelection(selectedSpans, [linkedMention.token_start, linkedMention.token_end]);
}

async function refreshStatistics() {
  if (getElement("errors").hidden || statisticsRevision === state.revision) return;
  renderErrors(state.diff.score && (await callApi("statistics")), actions);
  statisticsRevision = state.revision;
}

function selectTab(selected) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === selected);
    tab.tabIndex = tab === selected ? 0 : -1;
    getElement(tab.getAttribute("aria-controls")).hidden = tab !== selected;
  }
}

async function uploadFiles(files) {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const readFile = async (file) => {
    const bytes = await file.arrayBuffer();
    try {
      return [file.name, decoder.decode(bytes)];
    } catch {
      throw new Error(`${file.name}: this is not UTF-8 text; save it as UTF-8`);
    }
  };
  await callApi("upload", { files: await Promise.all(files.map(readFile)) });
  await refreshPage(0);
}

function bindDialog(buttonId, dialogId, onSubmit) {
  getElement(buttonId).addEventListener("click", () => {
    getElement(dialogId).returnValue = "";
    getElement(dialogId).showModal();
  });
  getElement(dialogId).addEventListener(
    "close",
    () => getElement(dialogId).returnValue === "ok" && enqueueTask(onSubmit),
  );
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => {
    selectTab(tab);
    enqueueTask(refreshStatistics);
  });
  tab.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const nextTab = step && tabs.at((index + step) % tabs.length);
    nextTab?.focus();
    nextTab?.click();
  });
});
bindDialog("paste", "paste-dialog", async () => {
  await callApi("paste", { text: getElement("pasted").value });
  await refreshPage(0);
});
bindDialog("new", "new-dialog", async () => {
  const { file } = await callApi("create", { name: getElement("new-name").value.trim() });
  await refreshPage();
  await editor.openFile(file);
});
getElement("open").addEventListener("click", () => getElement("files").click());
getElement("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) enqueueTask(() => uploadFiles(files));
});
getElement("document").addEventListener("change", ({ target: { selectedIndex } }) =>
  enqueueTask(() => refreshPage(selectedIndex)),
);
getElement("classifiers").addEventListener("change", ({ target }) => runAction("classifiers", { on: target.checked }));
getElement("unlinked").addEventListener("change", renderMentions);
getElement("show-gold").addEventListener("change", renderMentions);
getElement("enlarge").addEventListener("click", ({ target }) => (target.ariaPressed = target.ariaPressed === "false"));
getElement("alert").lastChild.addEventListener("click", () => (getElement("alert").hidden = true));

// Poll for changes that an external editor made to the files.
setInterval(async () => {
  if (document.hidden || !isQueueIdle()) return;
  const { revision } = await callApi("poll").catch(() => state);
  if (revision > state.revision) enqueueTask(() => refreshPage());
}, POLL_INTERVAL_MS);

selectTab(tabs[0]);
enqueueTask(() => refreshPage());
