// The panes. Each draws what it is given, and leaves decisions to page.js.

const $ = id => document.getElementById(id);

// element makes an element. Strings among its children become text, never markup.
function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}

function svgElement(tag, attributes, ...children) {
  const e = document.createElementNS($("drawing").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) e.setAttribute(name, value);
  e.append(...children);
  return e;
}

const span = (className, ...children) => element("span", className, ...children);

function button(action, ...children) {
  const b = element("button", "", ...children);
  b.onclick = action;
  return b;
}

const ROW_HEIGHT = 20; // as in the style sheet
const SPARE_ROWS = 10;

// A List keeps in the document only the rows that can be seen, so its length costs nothing.
class List {
  constructor(id) {
    this.pane = $(id);
    this.body = this.pane.appendChild(element("div"));
    this.rows = [];
    this.pane.addEventListener("scroll", () => this.pane.scrollTop !== this.drawnAt && this.draw());
    new ResizeObserver(() => this.draw()).observe(this.pane);
  }

  get pageRows() { return Math.floor(this.pane.clientHeight / ROW_HEIGHT); }

  // show sets the rows, and scrolls to those from first to last if they are out of sight.
  show(rows, first = -1, last = first) {
    const { pane } = this;
    this.rows = rows;
    this.body.style.height = `${rows.length * ROW_HEIGHT + 8}px`;
    const top = first * ROW_HEIGHT, bottom = (last + 2) * ROW_HEIGHT, room = pane.clientHeight;
    const above = pane.scrollTop - top, below = Math.min(bottom, top + room / 2) - pane.scrollTop - room;
    if (first >= 0 && (above > 0 || below > 0)) {
      if (Math.max(above, below) <= 2 * ROW_HEIGHT) pane.scrollTop += above > 0 ? -above : below;
      else pane.scrollTop = top - Math.max(ROW_HEIGHT, (room - bottom + top) / 3);
    }
    this.draw();
    const chosen = first >= 0 && this.body.querySelector(".code .chosen");
    if (chosen) {
      const x = chosen.getBoundingClientRect().left - this.body.getBoundingClientRect().left;
      if (x < pane.scrollLeft || x > pane.scrollLeft + pane.clientWidth - 30) pane.scrollLeft = x < pane.clientWidth - 30 ? 0 : x - pane.clientWidth / 2;
    }
  }

  draw() {
    this.drawnAt = this.pane.scrollTop;
    const first = Math.max(0, Math.floor(this.drawnAt / ROW_HEIGHT) - SPARE_ROWS);
    const shown = this.rows.slice(first, first + this.pageRows + 2 * SPARE_ROWS);
    this.body.style.paddingTop = `${first * ROW_HEIGHT + 4}px`;
    this.body.replaceChildren(...shown.map((row, i) => this.render(row, first + i, shown)));
  }
}

const LONGEST_LINE = 4000; // of a longer one, only the part around the selection is shown

// A TextPane shows lines of listings. Its rows are as Step.diffRows makes them.
class TextPane extends List {
  chosen = [-1, -1];

  // mark shows the rows with a range of a listing chosen.
  mark(rows, listing, [start, end]) {
    this.chosen = [start, end];
    this.listing = listing;
    const rowOf = offset => {
      const line = listing.lineAt(offset);
      return rows.findIndex(row => row.listing === listing && row.line >= line);
    };
    if (start < 0) this.show(rows);
    else this.show(rows, rowOf(start), Math.max(rowOf(start), rowOf(end - 1)));
  }

  render({ note, folded, listing, line, kind, number }, index) {
    if (note !== undefined) {
      const row = element("div", "row note", note);
      if (folded !== undefined) row.dataset.row = index;
      return row;
    }
    const code = span("code"), [from, to] = listing === this.listing ? this.chosen : [-1, -1];
    const lineStart = listing.starts[line], lineEnd = lineStart + listing.line(line).length;
    const left = from < lineEnd ? Math.max(lineStart, from - LONGEST_LINE / 2) : lineStart, right = Math.min(lineEnd, left + LONGEST_LINE);
    if (left > lineStart) code.append(span("faint", "…"));
    for (const [start, end, className] of listing.pieces(left, right)) {
      const cuts = [start, Math.min(Math.max(from, start), end), Math.min(Math.max(to, start), end), end];
      for (let i = 0; i < 3; i++) {
        if (cuts[i] === cuts[i + 1]) continue;
        const piece = code.appendChild(span(i === 1 ? `${className} chosen` : className, listing.text.slice(cuts[i], cuts[i + 1])));
        if (kind !== "deleted") piece.dataset.start = cuts[i];
      }
    }
    if (right < lineEnd) code.append(span("faint", "…"));
    return element("div", `row ${kind}`, span("gutter", `${number} ${{ added: "+", deleted: "−" }[kind] ?? " "}`), code);
  }

  // rangeOf returns the offsets of the text that a click was on or has swept, or null.
  rangeOf(event) {
    const offset = (node, inNode) => Number(node?.parentElement?.dataset.start) + inNode;
    const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
    const ends = [offset(anchorNode, anchorOffset), offset(focusNode, focusOffset)];
    if (!isCollapsed && this.pane.contains(anchorNode) && this.pane.contains(focusNode) && !ends.some(Number.isNaN)) return ends.sort((a, b) => a - b);
    if (event.target.dataset.start === undefined) return null;
    const text = event.target.firstChild, range = new Range();
    const leftOf = i => {
      range.setStart(text, i);
      range.setEnd(text, i + 1);
      return range.getBoundingClientRect().left;
    };
    const at = offset(text, Math.max(0, lastAtMost(text.length, leftOf, event.clientX)));
    return [at, at + 1];
  }
}

const oneLine = text => text.replace(/\r?\n/g, "↵");

// summary returns the words that stand for a node.
function summary(tree, n) {
  const label = tree.row(n)[LABEL];
  return [span("type", tree.name(n)), label && span("label", " " + oneLine(label))];
}

const INDENT = 12, DEEPEST_INDENT = 8, GLIMPSE = 28;

class TreePane extends List {
  render(n, _index, shown) {
    const { tree } = this.step, isLeaf = tree.size[n] === 1, edge = tree.edge(n);
    const row = element("div", "row", span("twist", isLeaf ? "" : tree.open[n] ? "▾" : "▸"),
      edge && !edge.startsWith("Children[") ? span("edge", edge + " ") : "", ...summary(tree, n));
    if (this.step.isNew(n)) row.append(span("dot", " ●"));
    if (!isLeaf && !tree.open[n] && !tree.row(n)[LABEL]) row.append(span("glimpse", " " + this.glimpse(n)));
    // Deep in a tree, the levels that all rows in sight share take no room.
    const shared = Math.min(...shown.map(m => tree.depth[m]));
    row.style.paddingLeft = `${4 + INDENT * (tree.depth[n] - Math.max(0, shared - DEEPEST_INDENT))}px`;
    row.classList.toggle("chosen", n === this.chosen);
    Object.assign(row, { id: `node-${n}`, role: "treeitem", ariaLevel: tree.depth[n] + 1, ariaSelected: n === this.chosen });
    if (!isLeaf) row.ariaExpanded = !!tree.open[n];
    row.dataset.node = n;
    return row;
  }

  // glimpse returns the first words of a node's text.
  glimpse(n) {
    const { tree, listing } = this.step, isPrinted = tree.span("printed", n)[0] >= 0;
    const [start, end] = tree.span(isPrinted ? "printed" : "source", n);
    const words = (isPrinted ? listing : source).text.slice(start, Math.min(end, start + 4 * GLIMPSE)).replace(/\s+/g, " ");
    return words.length > GLIMPSE ? words.slice(0, GLIMPSE) + "…" : words;
  }

  mark(step, chosen, scroll) {
    Object.assign(this, { step, chosen });
    const rows = step.tree.visible();
    this.show(rows, scroll ? rows.indexOf(chosen) : -1);
    this.pane.setAttribute("aria-activedescendant", `node-${chosen}`);
    if (scroll) this.pane.scrollLeft = parseInt($(`node-${chosen}`)?.style.paddingLeft ?? 0, 10) - this.pane.clientWidth / 3;
  }
}

const MAX_ANCESTORS = 6, MAX_ELEMENTS = 50;

// showNode describes a node as the author of a pass needs it.
function showNode(step, n, select) {
  const { tree } = step, row = tree.row(n), type = tree.type(n), path = element("nav");
  let ancestor = tree.parent[n];
  for (let i = 0; ancestor >= 0 && i < MAX_ANCESTORS; i++, ancestor = tree.parent[ancestor]) {
    path.prepend(button(select.bind(null, ancestor), tree.name(ancestor)), " › ");
  }
  if (ancestor >= 0) path.prepend("… › ");
  const fields = element("dl"), children = tree.children(n);
  type.fields.forEach(([name, goType], f) => {
    const value = row[FIELDS + f], held = children.filter(c => tree.field[c] === f), entry = element("dd");
    if (typeof value === "string") entry.append(span(value === "nil" ? "faint" : "", value));
    entry.append(...held.slice(0, MAX_ELEMENTS).map(c => button(() => select(c), ...summary(tree, c))));
    if (held.length > MAX_ELEMENTS) entry.append(span("faint", `and ${held.length - MAX_ELEMENTS} more`));
    fields.append(element("dt", "", element("b", "", name), " ", span("faint", goType)), entry);
  });
  const place = row[START] < 0 ? "No location in the source" : (row[GHOST] ? "Ghost of " : "At ") + placeOf(row[START], row[END]);
  $("node").replaceChildren(path, element("h3", "type", type.name, type.fields.length ? "" : span("label", " " + oneLine(row[LABEL]))),
    element("p", "faint", place), step.isNew(n) ? element("p", "plus", `Made or changed by ${step.name}`) : "", fields);
}

const DRAWING = { maxLeaves: 24, maxChildren: 12, maxLevels: 8, maxLabel: 22, charWidth: 7.3, boxHeight: 22, levelHeight: 42, gap: 8, margin: 10 };

// showDrawing draws as many levels under a node as fit the pane, and at least one.
function showDrawing(step, root, select) {
  const { tree } = step, { maxLeaves, maxChildren, maxLevels, maxLabel, charWidth, boxHeight, levelHeight, gap, margin } = DRAWING;
  const measure = (n, levels) => {
    const all = tree.children(n), parts = levels > 1 ? all.slice(0, maxChildren).map(c => measure(c, levels - 1)) : [];
    const letters = [...oneLine(tree.row(n)[LABEL])], label = letters.slice(0, maxLabel).join("") + (letters.length > maxLabel ? "…" : "");
    const name = tree.type(n).name === "grammar.Token" ? "" : tree.name(n);
    const words = [name, (name && label && " ") + label, all.length > parts.length ? ` +${all.length - parts.length}` : ""];
    const own = words.join("").length * charWidth + 14, inner = parts.reduce((sum, part) => sum + part.width, 0);
    return {
      n, words, parts, own, inner, width: Math.max(own + gap, inner),
      leaves: parts.reduce((sum, part) => sum + part.leaves, 0) || 1, levels: 1 + Math.max(0, ...parts.map(part => part.levels)),
    };
  };
  const canvas = $("canvas"), heightOf = box => (box.levels - 1) * levelHeight + boxHeight + 2 * margin;
  let top = measure(root, 2);
  for (let levels = 3; levels <= maxLevels; levels++) {
    const box = measure(root, levels);
    if (box.leaves > maxLeaves || box.width + 2 * margin > canvas.offsetWidth || heightOf(box) > canvas.offsetHeight) break;
    top = box;
  }
  const shapes = [];
  const draw = (box, left, y) => {
    const x = left + box.width / 2;
    left += (box.width - box.inner) / 2;
    for (const part of box.parts) {
      const to = left + part.width / 2, middle = y + (boxHeight + levelHeight) / 2;
      shapes.push(svgElement("path", { d: `M${x} ${y + boxHeight}C${x} ${middle} ${to} ${middle} ${to} ${y + levelHeight}` }));
      draw(part, left, y + levelHeight);
      left += part.width;
    }
    const words = box.words.map((word, i) => svgElement("tspan", { class: ["type", "label", "faint"][i] }, word));
    const shape = svgElement("g", { class: box === top ? "root" : step.isNew(box.n) ? "new" : "" }, svgElement("title", {}, tree.edge(box.n)),
      svgElement("rect", { x: x - box.own / 2, y, width: box.own, height: boxHeight }), svgElement("text", { x, y: y + 15 }, ...words));
    shape.onclick = () => select(box === top ? Math.max(0, tree.parent[root]) : box.n);
    shapes.push(shape);
  };
  draw(top, margin, margin);
  $("drawing").setAttribute("width", top.width + 2 * margin);
  $("drawing").setAttribute("height", heightOf(top));
  $("drawing").replaceChildren(...shapes);
  canvas.scrollLeft = (canvas.scrollWidth - canvas.clientWidth) / 2;
}

function errorButton({ message, start, end }, action) {
  return button(action, element("b", "minus", start < 0 ? "Error: " : `Error at ${placeOf(start, end)}: `), message);
}

// stepTab returns the button of a step, with its time and how many lines it changed.
function stepTab(step, action) {
  const tab = button(action, element("b", "", step.name));
  const lines = column => step.changes.reduce((sum, change) => sum + change[column + 1] - change[column], 0);
  if (step.changes.length) tab.append(span("plus", `+${lines(2)}`), span("minus", `−${lines(0)}`));
  if (step.errors.length) tab.append(span("minus", step.failed ? "failed" : step.errors.length === 1 ? "1 error" : `${step.errors.length} errors`));
  else if (step.previous && !step.changes.length) tab.append(span("faint", "no change"));
  if (step.time) tab.append(element("small", "", step.time));
  return Object.assign(tab, { role: "tab", title: step.name });
}

