// Selecting text in the document, by mouse or by keys, and the spans that a selection stands for.
//
// A paragraph has data-page and data-block, and each piece of its text data-start. The server counts characters and
// the browser UTF-16 units, so an offset within a piece is converted.

const pane = document.querySelector("#document");
const pieces = (within = pane) => [...within.querySelectorAll("[data-start]")].filter((piece) => piece.firstChild);
const paragraphOf = (piece) => piece.closest("[data-block]");
const characters = (text, units) => [...text.slice(0, units)].length;

/** The selection as its text, and as a [page, block, start, end] for each paragraph; null if there is none. */
export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed || !pane.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const spans = new Map();
  let text = "";
  for (const piece of pieces().filter((each) => range.intersectsNode(each.firstChild))) {
    const node = piece.firstChild;
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (from >= to) continue;
    const paragraph = paragraphOf(piece);
    const [start, end] = [from, to].map((units) => Number(piece.dataset.start) + characters(node.data, units));
    if (!spans.has(paragraph)) {
      spans.set(paragraph, [Number(paragraph.dataset.page), Number(paragraph.dataset.block), start, end]);
      text += " ";
    }
    spans.get(paragraph)[3] = end;
    text += node.data.slice(from, to);
  }
  return text.trim() ? { text: text.trim(), spans: [...spans.values()] } : null;
}

/** A word is a range of one piece. Scripts without spaces go character by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\s\p{P}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{P}/gu;

function wordsOf(piece, pattern = WORD) {
  const node = piece.firstChild;
  return [...node.data.matchAll(pattern)].map(({ 0: word, index }) => ({ piece, node, start: index, end: index + word.length }));
}

function selectWords(words, one, other) {
  const [first, last] = [words[Math.min(one, other)], words[Math.max(one, other)]];
  getSelection().setBaseAndExtent(first.node, first.start, last.node, last.end);
}

function boxOf({ piece, node, start, end }) {
  if (piece instanceof SVGElement) {
    // Firefox gives wrong boxes for a range in a word that is stretched, but the right one for the whole word.
    const { x, y, width, height } = piece.getBoundingClientRect();
    return new DOMRect(x + (width * start) / node.length, y, (width * (end - start)) / node.length, height);
  }
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return range.getBoundingClientRect();
}

function nearest(boxes, x, y) {
  // A point in the gap beside a line belongs to that line, and not to a longer one above it.
  const ROW_WEIGHT = 8;
  const distances = boxes.map(
    (box) => Math.max(box.left - x, x - box.right, 0) + ROW_WEIGHT * Math.max(box.top - y, y - box.bottom, 0),
  );
  return distances.indexOf(distances.reduce((least, each) => Math.min(least, each), Infinity));
}

// On a page's image, a browser's own selection leaps about between the scattered words, so the mouse is followed here.
pane.addEventListener("mousedown", (event) => {
  const sheet = event.target.closest("svg");
  if (!sheet || event.button) return;
  event.preventDefault();
  pane.focus({ preventScroll: true });
  getSelection().removeAllRanges();
  const words = pieces(sheet).flatMap((piece) => wordsOf(piece, /\p{sc=Han}|[^\s\p{sc=Han}]+/gu));
  if (!words.length) return;
  const [boxes, top] = [words.map(boxOf), sheet.getBoundingClientRect().top];
  const under = ({ clientX, clientY }) => nearest(boxes, clientX, clientY + top - sheet.getBoundingClientRect().top);
  const anchor = under(event);
  if (event.detail === 2) selectWords(words, anchor, anchor);
  if (event.detail > 2) getSelection().selectAllChildren(paragraphOf(words[anchor].piece));
  const dragging = new AbortController();
  const follow = (move) => {
    if (Math.hypot(move.clientX - event.clientX, move.clientY - event.clientY) > 3) selectWords(words, anchor, under(move));
  };
  addEventListener("mousemove", follow, { signal: dragging.signal });
  addEventListener("mouseup", () => dragging.abort(), { once: true });
});

/** A selection that the arrow keys move word by word and paragraph by paragraph. */
export class Cursor {
  /** It starts on a value's lit places, or else on the first word in sight. */
  constructor(lights) {
    this.words = pieces().flatMap((piece) => wordsOf(piece));
    const boxes = lights.filter((light) => light.matches("rect")).map((light) => light.getBoundingClientRect());
    const covers = ({ left, right, top, bottom }) => {
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      return boxes.some((box) => box.left < x && x < box.right && box.top < y && y < box.bottom);
    };
    const isLit = (word) => lights.includes(word.piece) || (boxes.length > 0 && covers(boxOf(word)));
    const edge = pane.getBoundingClientRect().top;
    const inSight = () => Math.max(0, this.words.findIndex((word) => word.piece.getBoundingClientRect().top >= edge));
    const first = this.words.findIndex(isLit);
    [this.anchor, this.focus] = first < 0 ? Array(2).fill(inSight()) : [first, this.words.findLastIndex(isLit)];
    this.show();
  }

  /** Whether the key was one of the cursor's. */
  press({ key, shiftKey }) {
    const step = { ArrowLeft: -1, ArrowUp: -1, Home: -1, ArrowRight: 1, ArrowDown: 1, End: 1 }[key];
    if (!step || !this.words.length) return false;
    const within = (index) => Math.max(0, Math.min(this.words.length - 1, index));
    if (key === "Home" || key === "End") {
      this.focus = this.edge(this.focus, step);
    } else if (key === "ArrowUp" || key === "ArrowDown") {
      const beyond = within((shiftKey ? this.focus : this.edge(this.focus, step)) + step);
      this.focus = this.edge(beyond, shiftKey ? step : -1);
    } else if (shiftKey || this.anchor === this.focus) {
      this.focus = within(this.focus + step);
    } else {
      this.focus = (step < 0 ? Math.min : Math.max)(this.anchor, this.focus);
    }
    if (!shiftKey) this.anchor = this.focus;
    this.show();
    return true;
  }

  /** The first or last word of a word's paragraph. */
  edge(index, step) {
    const paragraph = paragraphOf(this.words[index].piece);
    while (this.words[index + step] && paragraphOf(this.words[index + step].piece) === paragraph) index += step;
    return index;
  }

  show() {
    if (!this.words.length) return;
    selectWords(this.words, this.anchor, this.focus);
    this.words[this.focus].piece.scrollIntoView({ block: "nearest" });
  }
}
