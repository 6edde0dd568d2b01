// What a pass changed, found by comparing the trees before and after it.
//
// The comparison goes down both trees at once. Two nodes are the same code if they have
// one type and equal values, unless only the new one is ghost; then their children are
// compared, and the elements of lists are paired by their places in the source. Any other
// pair is a change, and so is each element that only one list has. Inside a change, the
// comparison goes on wherever the new code has the place of a part of the old, which finds
// a rewrite within a rewrite. Nothing recurses, since a long list is a deep tree.

// How far down in replaced code a part is looked for. It keeps the time for a chain of rewrites linear.
const DEEPEST_PART = 24;

const isExtension = (tree, n) => tree.name(n).startsWith("Extension");
const isItem = (tree, n) => tree.name(n).endsWith("Item");
const placeKey = (tree, n) => `${tree.row(n)[START]}:${tree.row(n)[END]}`;

// isExtensionSyntax reports whether n is an extension, or only wraps the code in one.
function isExtensionSyntax(tree, n) {
  if (isExtension(tree, n) || tree.name(n).endsWith("Payload")) return true;
  return tree.name(n) === "EvalItem" && tree.name(tree.parent[n]).endsWith("Payload");
}

// extensionSpelledBy returns the node that holds the extension of which n is the name, the brackets,
// the keyword or the whole string. For any other node, it returns n.
function extensionSpelledBy(tree, n) {
  const start = tree.span("source", n)[0];
  for (let m = n; m > 0; m = tree.parent[m]) {
    if (tree.name(m) === "Extension") {
      const holder = tree.parent[m], isString = tree.name(n) === "Literal" && tree.size[m] <= 4;
      return isString || isExtensionSyntax(tree, n) || tree.span("source", holder)[0] === start ? holder : n;
    }
    if (!isExtensionSyntax(tree, m) && tree.span("source", m)[0] !== start) break;
  }
  return n;
}

// A Comparison relates the tree after a pass to the one before it.
class Comparison {
  // Each change has its node in the new tree and in the old, where -1 is none. For code that was
  // deleted, the node is the parent that lost it. "at" is its offset in the new printed text.
  changes = [];
  #pending = []; // pairs of an old node and a new one, to compare
  #inserted; // the first of each run of new nodes that replace nothing
  #partner; // of each old node that was compared, or -1

  constructor(step) {
    Object.assign(this, { step, before: step.previous.tree, after: step.tree });
    this.#partner = new Int32Array(this.before.count).fill(-1);
    if (this.before.type(0) === this.after.type(0)) this.#pending.push([0, 0]);
    else for (const item of this.after.children(0)) this.#record(-1, item); // a guest's tree became OCaml
    while (this.#pending.length) this.#compare(...this.#pending.pop());
    this.changes.sort((a, b) => a.at - b.at || a.node - b.node);
    this.#inserted = new Set(this.changes.filter(change => change.old < 0).map(change => change.node));
    // An attribute that was taken away, and the code that it asked for, are one change.
    this.changes = this.changes.filter(change => !change.isDeleted || this.#generatedFor(change.old) < 0);
    if (!this.changes.length && step.changes.length) this.#record(0, 0);
  }

  // successor returns what a node of the old tree has become, or -1.
  successor(n) {
    const { before, after } = this, generated = this.#generatedFor(n);
    if (generated >= 0) return generated;
    const holder = extensionSpelledBy(before, n);
    const expansion = holder === n ? -1 : this.#partner[holder];
    if (expansion >= 0 && !isExtension(after, expansion)) return expansion;
    const kept = this.#nearestCompared(n);
    if (kept >= 0 && before.ids[kept] === after.ids[this.#partner[kept]]) return this.#partner[kept] + n - kept;
    if (kept === n) return this.#partner[n];
    const moved = before.row(n)[START] >= 0 ? after.ids.indexOf(before.ids[n]) : -1;
    return moved >= 0 ? moved : kept > 0 ? this.#partner[kept] : -1;
  }

  #nearestCompared(n) {
    while (n >= 0 && this.#partner[n] < 0) n = this.before.parent[n];
    return n;
  }

  // #generatedFor returns the first item that the pass put after a declaration, if the old node n
  // is in an attribute of that declaration. Otherwise it returns -1.
  #generatedFor(n) {
    const { before, after } = this;
    while (n > 0 && before.name(n) !== "Attribute") n = before.parent[n];
    if (n === 0 || before.row(n)[LABEL].startsWith("ocaml.")) return -1;
    let item = before.parent[n];
    while (item > 0 && !isItem(before, item)) item = before.parent[item];
    const partner = this.#partner[item], next = partner + after.size[partner];
    return partner > 0 && this.#inserted.has(next) && after.parent[next] === after.parent[partner] ? next : -1;
  }

  #isSameCode(old, n) {
    const a = this.before.row(old), b = this.after.row(n);
    if (a[TYPE] !== b[TYPE] || b[GHOST] && !a[GHOST]) return false;
    return a.every((value, f) => f < FIELDS || typeof value !== "string" || typeof b[f] !== "string" || value === b[f]);
  }

  // #isPair reports whether a node that has the place of a part of a replaced node is that code, or what it
  // was rewritten to. The expansion of an extension may put anything at the places in its payload.
  #isPair(replaced, part, n) {
    const { before, after, step } = this, sort = before.sort(part);
    if (this.#isSameCode(part, n)) return true;
    if (isExtension(before, replaced) && !isExtension(before, part)) return false;
    return sort !== "" && sort === after.sort(n) && !step.has(before.ids[part]);
  }

  #compare(old, n) {
    const { before, after } = this;
    this.#partner[old] = n;
    if (before.ids[old] === after.ids[n]) return;
    if (n > 0 && !this.#isSameCode(old, n)) return this.#replace(old, n);
    const olds = before.children(old), news = after.children(n);
    after.type(n).fields.forEach((_, f) => {
      const oldList = olds.filter(c => before.field[c] === f), newList = news.filter(c => after.field[c] === f);
      // A pass may well add one item and delete another. Other lists of one length are in step.
      const areInStep = oldList.length === newList.length && !newList.some(c => isItem(after, c));
      if (areInStep) this.#pairInOrder(oldList, newList);
      else this.#compareLists(n, oldList, newList);
    });
  }

  #pairInOrder(olds, news) {
    for (const [i, old] of olds.entries()) this.#pending.push([old, news[i]]);
  }

  // #compareLists pairs the elements that have kept their type and place, and then compares the gaps.
  #compareLists(parent, olds, news) {
    const { before, after } = this, keyOf = (tree, n) => `${tree.name(n)}:${placeKey(tree, n)}:${tree.row(n)[GHOST]}`;
    const indexes = Map.groupBy(olds.keys(), i => keyOf(before, olds[i]));
    let oldFrom = 0, newFrom = 0;
    const gapUpTo = (oldTo, newTo) => {
      const at = newFrom > 0 ? after.printedSpan(news[newFrom - 1])[1] : after.printedSpan(parent)[0];
      this.#compareGap(parent, at, olds.slice(oldFrom, oldTo), news.slice(newFrom, newTo));
    };
    news.forEach((n, j) => {
      const candidates = after.row(n)[START] < 0 ? [] : indexes.get(keyOf(after, n)) ?? [];
      const i = candidates[lastAtMost(candidates.length, k => candidates[k], oldFrom - 1) + 1];
      if (i === undefined) return;
      gapUpTo(i, j);
      this.#pending.push([olds[i], n]);
      [oldFrom, newFrom] = [i + 1, j + 1];
    });
    gapUpTo(olds.length, news.length);
  }

  // #compareGap gives each old element the new ones that have a place inside its own.
  #compareGap(parent, at, olds, news) {
    const { before, after } = this;
    const ownerOf = n => {
      const [start] = after.span("source", n);
      const old = olds[lastAtMost(olds.length, i => before.span("source", olds[i])[0], start)];
      return start >= 0 && old !== undefined && start < before.span("source", old)[1] ? old : -1;
    };
    const isInStep = (n, i) =>
      after.span("source", n)[0] < 0 || ownerOf(n) === olds[i] || before.type(olds[i]) === after.type(n);
    if (olds.length === news.length && news.every(isInStep)) return this.#pairInOrder(olds, news);
    const runs = Map.groupBy(news, ownerOf);
    if (runs.has(-1)) this.#record(-1, runs.get(-1)[0]);
    for (const old of olds) {
      const run = runs.get(old);
      if (!run) this.changes.push({ old, node: parent, at, isDeleted: true });
      else if (run.length === 1) this.#pending.push([old, run[0]]);
      else this.#replace(old, run[0], run.at(-1));
      if (run) at = after.printedSpan(run.at(-1))[1];
    }
  }

  #record(old, node) { this.changes.push({ old, node, at: this.after.printedSpan(node)[0] }); }

  // #partsOf returns the outermost node at each place inside an old node, but for the syntax of its extension.
  #partsOf(old) {
    const { before } = this, parts = new Map();
    for (let n = old + 1; n < old + before.size[old]; ) {
      const key = placeKey(before, n);
      const isSyntax = isExtension(before, old) && extensionSpelledBy(before, n) === old;
      const isPart = before.row(n)[START] >= 0 && key !== placeKey(before, old) && !isSyntax;
      if (isPart && !parts.has(key)) parts.set(key, n);
      n += before.depth[n] - before.depth[old] < DEEPEST_PART ? 1 : before.size[n];
    }
    return parts;
  }

  // #replace records that the nodes from first to last replace an old one, and compares what they took from it.
  #replace(old, first, last = first) {
    const { before, after, step } = this;
    this.#partner[old] = first;
    const oldText = step.previous.listing.text.slice(...before.span("printed", old));
    const newText = step.listing.text.slice(...after.span("printed", first));
    if (last !== first || !oldText || oldText !== newText) this.#record(old, first);
    const parts = this.#partsOf(old);
    for (let n = first + 1; n < last + after.size[last] && parts.size; ) {
      const part = parts.get(placeKey(after, n));
      const isPair = part !== undefined && this.#partner[part] < 0 && this.#isPair(old, part, n);
      if (isPair) {
        this.#partner[part] = n;
        this.#pending.push([part, n]);
      }
      n += isPair ? after.size[n] : 1;
    }
  }
}
