// The rule file editor: buffers, debounced checking and saving.

import { callApi, createElement, enqueueTask, getElement, setChildren } from "./common.js";

const CHECK_DELAY_MS = 600;

export class Editor {
  #ace = ace.edit("editor", {
    fontSize: 13,
    fontFamily: "ui-monospace, Menlo, Consolas, monospace",
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Rule file. Escape leaves it.",
  });
  #state;
  // By file ID: { id, session, savedText, version, markers, hasConflict }.
  #buffers = new Map();
  #currentBuffer;
  #findings = [];
  #checkTimer;
  #latestCheckId = 0;
  #refreshPage;

  constructor(refreshPage) {
    this.#refreshPage = refreshPage;
    getElement("file").addEventListener("change", (event) => {
      const id = event.target.value;
      enqueueTask(() => this.openFile(id));
    });
    getElement("save").addEventListener("click", () => this.#saveBuffer());
    getElement("conflict").lastElementChild.addEventListener("click", () =>
      enqueueTask(() => this.#reloadBuffer(this.#currentBuffer)),
    );
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#saveBuffer();
    });
    addEventListener("beforeunload", (event) => this.#getUnsavedBuffers().length && event.preventDefault());
    new ResizeObserver(() => this.#ace.resize()).observe(getElement("editor"));
  }

  /** Apply the server's state. Buffers without unsaved changes are reloaded from disk. */
  async applyState(state) {
    const haveFilesChanged = state.filesRevision !== this.#state?.filesRevision;
    this.#state = state;
    if (!haveFilesChanged) return;
    for (const [id, buffer] of this.#buffers) {
      if (!this.#findFileEntry(id)) this.#buffers.delete(id);
      else if (buffer.session.getValue() === buffer.savedText) await this.#reloadBuffer(buffer);
    }
    const defaultEntry = state.files.find((entry) => entry.name === "sieves.yaml") ?? state.files[0];
    await this.openFile(this.#buffers.has(this.#currentBuffer?.id) ? this.#currentBuffer.id : defaultEntry.id);
    if (state.mistakes.length) this.#renderFindings({ findings: state.mistakes, summary: "" });
    this.#scheduleCheck();
  }

  /** Show a file, and read it from the server unless it has a buffer. */
  async openFile(id) {
    if (!this.#buffers.has(id)) {
      const { text, version } = await callApi("read", { file: id });
      const session = ace.createEditSession(text);
      const isYaml = id.endsWith(".yaml");
      session.setOptions({
        useWorker: false,
        tabSize: 2,
        useSoftTabs: isYaml,
        wrap: true,
        wrapMethod: "text",
        newLineMode: "unix",
      });
      if (isYaml) session.setMode("ace/mode/yaml");
      session.on("change", () => {
        this.#renderToolbar();
        this.#scheduleCheck();
      });
      this.#buffers.set(id, { id, session, savedText: text, version, markers: [] });
    }
    this.#currentBuffer = this.#buffers.get(id);
    if (this.#ace.session !== this.#currentBuffer.session) this.#ace.setSession(this.#currentBuffer.session);
    this.#renderToolbar();
    this.#renderMarkers();
  }

  /** Move the cursor to a 1-based line and column of the file that is loaded from the path `source`. */
  async goToLocation(source, line, column = 1) {
    const entry = this.#state.files.find((file) => file.source === source);
    if (!entry) return;
    await this.openFile(entry.id);
    this.#ace.resize(true);
    this.#ace.gotoLine(line, Math.max(column - 1, 0), false);
    this.#ace.scrollToLine(line - 1, true, false);
    this.#ace.focus();
  }

  #findFileEntry(id) {
    return this.#state.files.find((entry) => entry.id === id);
  }

  #getUnsavedBuffers() {
    return [...this.#buffers.values()].filter((buffer) => buffer.session.getValue() !== buffer.savedText);
  }

  async #reloadBuffer(buffer) {
    const previousText = buffer.session.getValue();
    const { text, version } = await callApi("read", { file: buffer.id });
    // Keep edits that were made during the request.
    if (buffer.session.getValue() !== previousText) return;
    Object.assign(buffer, { savedText: text, version, hasConflict: false });
    if (buffer.session.getValue() !== text) {
      buffer.session.markUndoGroup();
      buffer.session.doc.setValue(text);
    }
    this.#renderToolbar();
  }

  #saveBuffer() {
    const buffer = this.#currentBuffer;
    clearTimeout(this.#checkTimer);
    enqueueTask(async () => {
      const text = buffer.session.getValue();
      if (text === buffer.savedText) return;
      try {
        const { version } = await callApi("save", { file: buffer.id, text, version: buffer.version });
        Object.assign(buffer, { savedText: text, version });
      } catch (error) {
        if (error.status !== 409) throw error;
        buffer.hasConflict = true;
      }
      await this.#refreshPage();
      this.#renderToolbar();
    });
  }

  #renderToolbar() {
    if (!this.#currentBuffer) return;
    const unsavedIds = this.#getUnsavedBuffers().map((buffer) => buffer.id);
    const { isOwn, source, target } = this.#findFileEntry(this.#currentBuffer.id);
    const formatLabel = (entry) => `${entry.pack}/${entry.name}${unsavedIds.includes(entry.id) ? " •" : ""}`;
    setChildren(
      getElement("file"),
      [...Map.groupBy(this.#state.files, (entry) => entry.pack)].map(([pack, files]) =>
        createElement(
          "optgroup",
          { label: pack },
          files.map((entry) =>
            createElement(
              "option",
              { value: entry.id, selected: entry.id === this.#currentBuffer.id },
              formatLabel(entry),
            ),
          ),
        ),
      ),
    );
    const isUnsaved = unsavedIds.includes(this.#currentBuffer.id);
    const savesToCopy = !isOwn && (isUnsaved || source !== target);
    getElement("file-note").textContent = savesToCopy
      ? `Saves to ${this.#state.savesTo}`
      : isUnsaved
        ? "Not saved"
        : "Saved";
    getElement("file-note").title = target;
    getElement("save").disabled = !isUnsaved;
    getElement("conflict").hidden = !this.#currentBuffer.hasConflict;
  }

  #scheduleCheck() {
    const checkId = ++this.#latestCheckId;
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(async () => {
      const drafts = Object.fromEntries(
        this.#getUnsavedBuffers().map((buffer) => [buffer.id, buffer.session.getValue()]),
      );
      const report = await callApi("check", { drafts }).catch((error) => ({ findings: [], summary: error.message }));
      if (checkId === this.#latestCheckId) this.#renderFindings(report);
    }, CHECK_DELAY_MS);
  }

  #renderFindings({ findings, summary }) {
    this.#findings = findings;
    const renderFinding = ({ level, file, line, column, message }) =>
      createElement(
        "button",
        { class: "problem", onclick: () => enqueueTask(() => this.goToLocation(file, line, column)) },
        createElement(
          "b",
          { class: level === "error" ? "wrong" : "warning" },
          level === "error" ? "✗ error " : "! warning ",
        ),
        file && createElement("code", {}, `${file.split(/[\\/]/).at(-1)}:${line} `),
        message,
      );
    setChildren(getElement("problems"), findings.map(renderFinding), createElement("div", { class: "muted" }, summary));
    this.#renderMarkers();
  }

  #renderMarkers() {
    const { id, session, markers } = this.#currentBuffer;
    const fileFindings = this.#findings.filter(
      (finding) => finding.file === this.#findFileEntry(id).source && finding.line,
    );
    markers.splice(0).forEach((marker) => session.removeMarker(marker));
    session.setAnnotations(
      fileFindings.map(({ line, message, level }) => ({ row: line - 1, text: message, type: level })),
    );
    for (const { line, column, level } of fileFindings) {
      const text = session.getLine(line - 1);
      // Convert the server's column from code points to UTF-16 code units.
      const start = Math.min([...text].slice(0, Math.max(column - 1, 0)).join("").length, Math.max(text.length - 1, 0));
      const length = text.slice(start).match(/^@?[\p{L}\d_-]+/u)?.[0].length ?? text.length - start;
      markers.push(
        session.addMarker(new ace.Range(line - 1, start, line - 1, start + length), `marked-${level}`, "text"),
      );
    }
  }
}
