// The page's data, as trees and lines. Nothing here touches the document but to read it.

const data = JSON.parse(document.getElementById("data").textContent);

// The columns of a row of data.nodes.
const TYPE = 0, START = 1, END = 2, GHOST = 3, LABEL = 4, FIELDS = 5;

// lastAtMost returns the last index below count whose key is at most value, or -1.
function lastAtMost(count, key, value) {
  let low = -1;
  for (let high = count; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (key(middle) <= value) low = middle; else high = middle;
  }
  return low;
}

// A Tree numbers its nodes in preorder, so that a subtree is a range. It never
// recurses, since a long list is a deep tree.
class Tree {
  constructor(root, printedSpans) {
    Object.assign(this, { ids: [], parent: [], depth: [], field: [], place: [] });
    for (const stack = [[root, -1, -1, -1]]; stack.length; ) {
      const [id, parent, field, place] = stack.pop(), n = this.ids.push(id) - 1, row = data.nodes[id];
      this.parent.push(parent);
      this.depth.push(parent < 0 ? 0 : this.depth[parent] + 1);
      this.field.push(field);
      this.place.push(place);
      for (let f = row.length - 1; f >= FIELDS; f--) {
        const value = row[f];
        if (typeof value === "number") stack.push([value, n, f - FIELDS, -1]);
        else if (Array.isArray(value)) for (let i = value.length - 1; i >= 0; i--) stack.push([value[i], n, f - FIELDS, i]);
      }
    }
    this.count = this.ids.length;
    this.size = new Int32Array(this.count).fill(1);
    for (let n = this.count - 1; n > 0; n--) this.size[this.parent[n]] += this.size[n];
    this.open = new Uint8Array(this.count);
    this.open[0] = 1;
    this.spans = {
      source: this.widened(this.ids.flatMap(id => [data.nodes[id][START], data.nodes[id][END]])),
      printed: this.widened(printedSpans ?? new Int32Array(2 * this.count).fill(-1)),
    };
  }

  // widened gives each node without a place, but the root, that of its children.
  widened(own) {
    const spans = Int32Array.from(own);
    for (let n = this.count - 1; n > 0; n--) {
      const p = this.parent[n];
      if (p === 0 || own[2 * p] >= 0 || spans[2 * n] < 0) continue;
      if (spans[2 * p] < 0 || spans[2 * n] < spans[2 * p]) spans[2 * p] = spans[2 * n];
      spans[2 * p + 1] = Math.max(spans[2 * p + 1], spans[2 * n + 1]);
    }
    return spans;
  }

  row(n) { return data.nodes[this.ids[n]]; }
  type(n) { return data.types[this.row(n)[TYPE]]; }
  name(n) { return this.type(n).name.replace(/^.*\./, ""); }
  span(text, n) { return [this.spans[text][2 * n], this.spans[text][2 * n + 1]]; }

  // printedSpan returns where n is in the printed text, or else the nearest node around it that has a place there.
  printedSpan(n) {
    while (n > 0 && this.spans.printed[2 * n] < 0) n = this.parent[n];
    return n > 0 ? this.span("printed", n) : [0, 0];
  }

  // sort returns "Expr", "Pattern" or the like for a node that another of that sort could replace, or else "".
  sort(n) {
    const goType = n > 0 ? this.type(this.parent[n]).fields[this.field[n]][1] : "";
    return /^(?:\[\])?ast\.(\w+)$/.exec(goType)?.[1] ?? "";
  }

  // edge returns the way from the parent of n to n, as Go writes it.
  edge(n) {
    if (n === 0) return "";
    const [name] = this.type(this.parent[n]).fields[this.field[n]];
    return this.place[n] < 0 ? name : `${name}[${this.place[n]}]`;
  }

  children(n) {
    const list = [];
    for (let c = n + 1; c < n + this.size[n]; c += this.size[c]) list.push(c);
    return list;
  }

  // visible lists the nodes that no closed node hides.
  visible() {
    const list = [];
    for (let n = 0; n < this.count; n += this.open[n] ? 1 : this.size[n]) list.push(n);
    return list;
  }

  // around returns the narrowest node that covers a range of a text, or -1. Of equals
  // it takes the innermost that somebody typed, or else the outermost.
  around(text, start, end) {
    const spans = this.spans[text];
    let best = -1, least = Infinity;
    for (let n = 0; n < this.count; n++) {
      if (spans[2 * n] < 0 || spans[2 * n] > start || spans[2 * n + 1] < end || text === "source" && this.row(n)[START] < 0) continue;
      const width = spans[2 * n + 1] - spans[2 * n];
      const isInner = width === least && (text === "printed" ? n < best + this.size[best] :
        !this.row(n)[GHOST] && (n < best + this.size[best] || this.row(best)[GHOST]));
      if (width < least || isInner) [best, least] = [n, width];
    }
    return best;
  }

  // standingFor returns what a range of the source has become: the outermost of the
  // widest nodes inside it, or else the node around it.
  standingFor(start, end) {
    let best = -1, most = 0;
    for (let n = 0; n < this.count; n++) {
      const row = this.row(n), width = row[END] - row[START];
      if (row[START] >= start && row[END] <= end && width > most) [best, most] = [n, width];
    }
    return best >= 0 ? best : this.around("source", start, end);
  }

  // next returns the leaf that starts nearest to an offset in a direction, or -1.
  next(text, offset, direction) {
    let best = -1, least = Infinity;
    for (let n = 0; n < this.count; n++) {
      const at = this.spans[text][2 * n], distance = (at - offset) * direction;
      if (this.size[n] === 1 && at >= 0 && distance > 0 && distance < least) [best, least] = [n, distance];
    }
    return best;
  }
}

const TOKEN_CLASSES = ["keyword", "string", "number", "comment", "capital"];

// A Listing is a text, cut into lines and coloured pieces.
class Listing {
  constructor({ text, tokens = [] }) {
    Object.assign(this, { text, tokens, starts: [0] });
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    if (this.starts.at(-1) < text.length) this.starts.push(text.length);
    this.count = this.starts.length - 1;
  }

  lineAt(offset) { return lastAtMost(this.count, i => this.starts[i], offset); }
  line(i) { return this.text.slice(this.starts[i], this.starts[i + 1]).replace(/\r*\n$/, ""); }

  // pieces yields the start, end and class of each part of a range.
  *pieces(at, end) {
    const { tokens } = this, count = tokens.length / 3;
    for (let t = lastAtMost(count, i => tokens[3 * i + 1], at) + 1; t < count && tokens[3 * t] < end; t++) {
      const from = Math.max(at, tokens[3 * t]), to = Math.min(end, tokens[3 * t + 1]);
      if (from > at) yield [at, from, ""];
      yield [from, to, TOKEN_CLASSES[tokens[3 * t + 2]]];
      at = to;
    }
    if (at < end) yield [at, end, ""];
  }
}

const source = new Listing(data.source);
const fileAt = offset => data.files[lastAtMost(data.files.length, i => data.files[i].start, offset)];

// placeOf spells a range of the source as the compiler does, in bytes.
function placeOf(start, end) {
  const file = fileAt(start), first = source.lineAt(start), last = source.lineAt(end), base = source.lineAt(file.start) - 1;
  const column = (line, offset) => new TextEncoder().encode(source.text.slice(source.starts[line], offset)).length;
  const lines = first === last ? `line ${first - base}` : `lines ${first - base}-${last - base}`;
  return `${data.files.length > 1 ? file.name + ", " : ""}${lines}, characters ${column(first, start)}-${column(last, end)}`;
}

const CONTEXT_LINES = 3;

// A Step is the input, or the result of a pass. What is costly is made on first use.
class Step {
  #tree; #listing; #ids; #comparison;

  constructor(fields, previous) {
    Object.assign(this, { errors: [], changes: [] }, fields, { previous });
    this.origin = this.printed ? this : previous.origin;
  }

  get tree() {
    this.origin.#tree ??= new Tree(this.origin.root, this.origin.spans);
    return this.origin.#tree;
  }

  get listing() {
    this.origin.#listing ??= new Listing(this.origin.printed);
    return this.origin.#listing;
  }

  // comparison relates the tree to the previous step's. It is null if the two are one.
  get comparison() {
    if (!this.previous || this.origin !== this) return null;
    this.#comparison ??= new Comparison(this);
    return this.#comparison;
  }

  // stops lists the changes in the order of the printed text.
  get stops() { return this.changes.length ? this.comparison.changes : []; }

  has(id) {
    this.origin.#ids ??= new Set(this.tree.ids);
    return this.origin.#ids.has(id);
  }

  // isNew reports whether the pass made or changed a node.
  isNew(n) { return !!this.previous && !this.previous.has(this.tree.ids[n]); }

  // diffRows lists the lines of the diff. Runs of unchanged lines are folded, unless
  // whole is set or they have the line to keep.
  diffRows(whole, keep) {
    const rows = [], { listing } = this;
    const add = (from, to, kind, listing) => { for (let line = from; line < to; line++) rows.push({ listing, line, kind, number: line + 1 }); };
    const unchanged = (from, to, lead, trail) => {
      if (whole || to - from <= lead + trail + 1) return add(from, to, "", listing);
      if (keep >= from + lead && keep < to - trail) {
        unchanged(from, keep, lead, CONTEXT_LINES);
        return unchanged(keep, to, CONTEXT_LINES + 1, trail);
      }
      add(from, from + lead, "", listing);
      rows.push({ note: `⋯ ${to - from - lead - trail} unchanged lines`, folded: from + lead });
      add(to - trail, to, "", listing);
    };
    let at = 0, lead = 0;
    for (const [start, end, newStart, newEnd] of this.changes) {
      unchanged(at, newStart, lead, CONTEXT_LINES);
      add(start, end, "deleted", this.previous.listing);
      add(newStart, newEnd, "added", listing);
      [at, lead] = [newEnd, CONTEXT_LINES];
    }
    unchanged(at, listing.count, lead, 0);
    return rows;
  }
}

const steps = [];
for (const fields of data.steps) steps.push(new Step(fields, steps.at(-1)));

