// The text view. Only blocks near the viewport are rendered, so the cost is independent of the document's length.
// A span is [start, end] in word indices, with an exclusive end. Column 0 shows the result, and column 1 gold.

import { createElement, getElement, setChildren } from "./common.js";

const HUES = [210, 30, 135, 320, 55, 268, 178, 88, 292];

export class TextView {
  #root = getElement("text");
  #blocks = [];
  #columns = [];
  #selectedSpans = [];
  #underlinedSpans = [];
  #unlinkedMentions = [];
  #renderedBlocks = new Set();
  #observer = new IntersectionObserver((entries) => entries.forEach((entry) => this.#handleIntersection(entry)), {
    root: this.#root,
    rootMargin: "1200px",
  });

  /** `onSelect` receives the span that the user activates, or null to clear the selection. */
  constructor(onSelect) {
    this.#root.addEventListener("click", (event) => {
      const span = this.#getHighlightedSpan() ?? this.#getClickedSpan(event.target);
      if (span) onSelect(span);
    });
    this.#root.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      const isMirrored = /Right|Left/.test(event.key) && event.target.matches(":dir(rtl)");
      if (event.key === "Escape") onSelect(null);
      else if (/^(Enter| )$/.test(event.key) && event.target.span) onSelect(event.target.span);
      else if (event.key === "g" && !event.ctrlKey && !event.metaKey) this.#switchColumn(event.target);
      else if (step) this.#moveFocus(event.target, isMirrored ? -step : step);
      else return;
      event.preventDefault();
    });
  }

  /** Replace the text. A block is a placeholder of estimated height until it nears the viewport. */
  setText(blocks, language) {
    this.#observer.disconnect();
    this.#renderedBlocks.clear();
    this.#blocks = blocks.map((block) => {
      const node = createElement("div", { class: block.opens ? "block paragraph-start" : "block" });
      node.style.height = `${Math.ceil(block.words.join("").length / 70) * 1.9}em`;
      return Object.assign(node, { block });
    });
    const hint = "Paste a text, or open a corpus in CoNLL-U or CoNLL-2012 to see gold and a score beside the result.";
    setChildren(this.#root, blocks.length ? this.#blocks : createElement("p", { class: "hint" }, hint));
    this.#root.lang = blocks.length ? language : "en";
    this.#root.scrollTop = 0;
    this.#blocks.forEach((node) => this.#observer.observe(node));
  }

  /** Replace the mentions, given as `RenderedMention` arrays. `gold` is null to hide the gold column. */
  setMentions(predicted, gold, showsUnlinked) {
    const parseRows = (rows) =>
      rows.map(([start, end, entity, isError, head]) => ({ start, end, entity, isError, head }));
    const predictedMentions = parseRows(predicted);
    this.#unlinkedMentions = predictedMentions.filter((mention) => !mention.entity);
    const columns = [
      predictedMentions.filter((mention) => mention.entity || showsUnlinked),
      ...(gold ? [parseRows(gold)] : []),
    ];
    this.#columns = columns.map((mentions) => Map.groupBy(mentions, (mention) => this.#findBlock(mention.start)));
    this.#root.classList.toggle("two-columns", Boolean(gold));
    this.#renderedBlocks.forEach((node) => this.#renderBlock(node));
  }

  /** Select `spans`. `linkedSpan`, the other end of the explained link, is only underlined. */
  setSelection(spans, linkedSpan) {
    this.#selectedSpans = spans;
    this.#underlinedSpans = linkedSpan ? [...spans, linkedSpan] : spans;
    this.#renderedBlocks.forEach((node) => this.#renderBlock(node));
  }

  scrollToSpan([start]) {
    const node = this.#findBlock(start);
    this.#renderBlock(node);
    node.querySelector(`[data-word="${start}"]`).scrollIntoView({ block: "center" });
  }

  #findBlock(wordIndex) {
    let [low, high] = [0, this.#blocks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#blocks[middle].block.start <= wordIndex) low = middle;
      else high = middle - 1;
    }
    return this.#blocks[low];
  }

  #handleIntersection({ target, isIntersecting, boundingClientRect }) {
    if (isIntersecting) {
      if (!this.#renderedBlocks.has(target)) this.#renderBlock(target);
    } else if (this.#renderedBlocks.has(target) && !target.contains(document.activeElement)) {
      this.#renderedBlocks.delete(target);
      target.style.height = `${boundingClientRect.height}px`;
      target.replaceChildren();
    }
  }

  #renderBlock(node) {
    this.#renderedBlocks.add(node);
    node.style.height = "";
    const speaker = node.block.speaker && createElement("div", { class: "speaker", dir: "auto" }, node.block.speaker);
    setChildren(
      node,
      speaker,
      this.#columns.map((byBlock, column) => this.#renderPassage(node.block, byBlock.get(node) ?? [], column)),
    );
  }

  #renderPassage({ start, words }, mentions, column) {
    const paragraph = createElement("p", { dir: "auto", "data-column": column });
    const mentionsByStart = Map.groupBy(mentions, (mention) => mention.start);
    const openMentions = [];
    const getParent = () => openMentions.at(-1)?.node ?? paragraph;
    const openMention = (mention) => {
      const node = this.#renderMention(
        mention,
        column,
        words.slice(mention.start - start, mention.end - start).join(""),
      );
      getParent().append(node);
      openMentions.push({ mention, node });
    };
    words.forEach((word, offset) => {
      const index = start + offset;
      mentionsByStart.get(index)?.forEach(openMention);
      const isUnderlined = this.#underlinedSpans.some(([first, end]) => first <= index && index < end);
      getParent().append(
        createElement("span", { "data-word": index, class: isUnderlined && "underlined" }, word.trimEnd()),
      );
      // Elements must nest, so a mention that crosses the one that ends here is closed and reopened.
      const endingDepth = openMentions.findIndex(({ mention }) => mention.end === index + 1);
      const crossingMentions =
        endingDepth < 0 ? [] : openMentions.splice(endingDepth).filter(({ mention }) => mention.end > index + 1);
      if (word.endsWith(" ")) getParent().append(" ");
      crossingMentions.forEach(({ mention }) => openMention(mention));
    });
    return paragraph;
  }

  #renderMention({ start, end, entity, isError }, column, text) {
    const isSelected = this.#selectedSpans.some(([first, last]) => first === start && last === end);
    const status = [
      entity ? `entity ${entity}` : "unlinked",
      column && "gold",
      isError && (column ? "missed" : "wrong"),
    ];
    const node = createElement("span", {
      class: `mention${entity ? "" : " unlinked"}${isError ? " error" : ""}`,
      role: "button",
      tabindex: -1,
      "aria-pressed": String(isSelected),
      "aria-label": [text.trim(), ...status.filter(Boolean)].join(", "),
      "data-label": entity ? `${entity}${isError ? "✗" : ""}` : null,
      "data-key": `${column}-${start}-${end}`,
    });
    node.style.setProperty("--hue", HUES[(entity + HUES.length - 1) % HUES.length]);
    return Object.assign(node, { span: [start, end] });
  }

  // A click on a word selects the unlinked mention that it heads, else the enclosing mention, else the word.
  #getClickedSpan(target) {
    const enclosingSpan = target.closest(".mention")?.span;
    if (!target.dataset.word) return enclosingSpan;
    const word = Number(target.dataset.word);
    const headedMention =
      target.closest("[data-column='0']") && this.#unlinkedMentions.findLast((mention) => mention.head === word);
    const isInnermost =
      headedMention &&
      (!enclosingSpan || headedMention.end - headedMention.start < enclosingSpan[1] - enclosingSpan[0]);
    return isInnermost ? [headedMention.start, headedMention.end] : (enclosingSpan ?? [word, word + 1]);
  }

  #getHighlightedSpan() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const paragraph = range.startContainer.parentElement.closest("[data-column]");
    const words = [...(paragraph?.querySelectorAll("[data-word]") ?? [])].filter((word) => {
      const part = range.cloneRange();
      if (!word.contains(range.startContainer)) part.setStartBefore(word);
      if (!word.contains(range.endContainer)) part.setEndAfter(word);
      return range.intersectsNode(word) && part.toString();
    });
    return words.length ? [Number(words[0].dataset.word), Number(words.at(-1).dataset.word) + 1] : null;
  }

  #getMentionNodes(column) {
    return [...this.#root.querySelectorAll(`[data-column="${column}"] .mention`)];
  }

  #moveFocus(focusedNode, step) {
    const mentions = this.#getMentionNodes(focusedNode.closest("[data-column]")?.dataset.column ?? 0);
    const top = this.#root.getBoundingClientRect().top;
    const findFirstVisible = () => mentions.find((node) => node.getBoundingClientRect().top >= top);
    (focusedNode.span ? mentions[mentions.indexOf(focusedNode) + step] : findFirstVisible())?.focus();
  }

  #switchColumn(focusedNode) {
    const targets = this.#getMentionNodes(1 - (focusedNode.closest("[data-column]")?.dataset.column ?? 0));
    (targets.find((node) => node.span[0] >= (focusedNode.span?.[0] ?? 0)) ?? targets.at(-1))?.focus();
  }
}
