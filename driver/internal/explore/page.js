// The state of the page, and what the mouse and the keys do to it.

const panes = { source: new TextPane("source"), printed: new TextPane("diff"), tree: new TreePane("tree") };
const tabs = steps.map((step, i) => stepTab(step, () => goTo(i)));

let step;           // that is shown
let chosen = 0;     // the selected node of its tree
let wanted = null;  // the node that the user last picked, to find again in other steps
let stop = -1;      // the index of the change that is selected, or that the selection is in

const sourceRows = data.files.flatMap((file, i) => {
  const first = source.lineAt(file.start), end = i + 1 < data.files.length ? source.lineAt(data.files[i + 1].start) : source.count;
  const rows = Array.from({ length: end - first }, (_, k) => ({ listing: source, line: first + k, kind: "", number: k + 1 }));
  return data.files.length > 1 ? [{ note: file.name }].concat(rows) : rows;
});

function showDiff() {
  if (!step.previous) return;
  const change = step.stops[stop], isDeletion = change?.isDeleted;
  const range = isDeletion ? [-1, -1] : step.tree.span("printed", chosen);
  const offset = range[0] < 0 && change ? change.at : range[0];
  const rows = step.diffRows($("whole").checked, offset < 0 ? -1 : step.listing.lineAt(offset));
  if (isDeletion) panes.printed.mark(rows, step.previous.listing, step.previous.tree.printedSpan(change.old));
  else panes.printed.mark(rows, step.listing, range[0] < 0 ? [offset, offset] : range);
  const count = step.stops.length, total = count === 1 ? "1 change" : `${count} changes`;
  $("position").textContent = stop >= 0 ? `${stop + 1} of ${count}` : count ? total : "";
}

// stopAround returns the index of the innermost change that has the node n, or -1.
function stopAround(n) {
  return step.stops.findLastIndex(({ node, isDeleted }) => !isDeleted && node <= n && n < node + step.tree.size[node]);
}

// show makes n the selected node of every pane.
function show(n, change = stopAround(n)) {
  const { tree } = step;
  chosen = n;
  stop = change;
  for (let p = tree.parent[n]; p >= 0; p = tree.parent[p]) tree.open[p] = 1;
  const hadFocus = $("node").contains(document.activeElement);
  panes.tree.mark(step, n, true);
  const { isDeleted, old } = step.stops[stop] ?? {};
  panes.source.mark(sourceRows, source, isDeleted ? step.previous.tree.span("source", old) : tree.span("source", n));
  showDiff();
  showNode(step, n, select);
  showDrawing(step, n, select);
  if (hadFocus) $("node").focus();
}

// select is show for a node that the user has picked. It ignores -1.
function select(n) {
  if (!(n >= 0)) return;
  wanted = n > 0 ? { step, node: n } : null;
  show(n);
}

function setOpen(n, open) {
  step.tree.open[n] = open;
  if (!open && chosen > n && chosen < n + step.tree.size[n]) select(n);
  else panes.tree.mark(step, chosen, false);
}

// findWanted returns what the user's node is in the step that is shown, or -1.
function findWanted() {
  const from = steps.indexOf(wanted.step), to = steps.indexOf(step);
  let n = from <= to ? wanted.node : step.tree.ids.indexOf(wanted.step.tree.ids[wanted.node]);
  for (const { comparison } of steps.slice(from + 1, to + 1)) {
    if (comparison && n >= 0) n = comparison.successor(n);
  }
  return n >= 0 ? n : step.tree.standingFor(...wanted.step.tree.span("source", wanted.node));
}

// nodeOfError returns the node at the place of an error, or -1.
const nodeOfError = ({ start, end }) => start < 0 ? -1 : step.tree.around("source", start, end);

// goTo shows a step, with what has become of the user's node, or else its first error or change.
function goTo(index) {
  if (!steps[index]) return;
  step = steps[index];
  const { tree } = step, hadFocus = tabs.includes(document.activeElement);
  for (const [i, tab] of tabs.entries()) {
    Object.assign(tab, { ariaSelected: i === index, tabIndex: i === index ? 0 : -1 });
  }
  if (hadFocus) tabs[index].focus();
  $("diff-pane").hidden = !step.previous;
  $("diff-title").textContent = step.failed ? `${step.name} failed` : step.changes.length ? `What ${step.name} changed` : `${step.name} changed nothing`;
  $("legend").hidden = !step.changes.length;
  $("count").textContent = `${tree.count.toLocaleString("en")} ${tree.count === 1 ? "node" : "nodes"}`;
  $("errors").replaceChildren(...step.errors.slice(0, MAX_ELEMENTS).map(error => errorButton(error, () => {
    select(nodeOfError(error));
    reveal("source");
  })));
  let n = wanted ? findWanted() : -1;
  if (n < 0 && step.errors.length) n = nodeOfError(step.errors[0]);
  const change = n < 0 && step.stops.length ? 0 : stopAround(n);
  if (n < 0) n = step.stops[0]?.node ?? 0;
  tree.open[n] = 1;
  show(n, change);
}

// reveal scrolls a narrow window to a pane.
const reveal = id => $(id).parentElement.scrollIntoView({ block: "nearest" });

// goToChange selects the nearest change in a direction. Past the last one, it stays there.
function goToChange(direction) {
  const { stops, tree } = step;
  if (!stops.length) return;
  let index = stop + direction;
  if (stops[stop]?.node !== chosen) {
    const [offset] = tree.printedSpan(chosen);
    const before = lastAtMost(stops.length, i => stops[i].at, offset - 1);
    index = direction > 0 ? Math.max(before, stop) + 1 : Math.max(before, stop);
  }
  index = Math.max(0, Math.min(stops.length - 1, index));
  const { node, old, isDeleted } = stops[index];
  wanted = isDeleted ? { step: step.previous, node: old } : { step, node };
  show(node, index);
  reveal("diff");
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

// onKeys calls the action for each key that is pressed in target.
function onKeys(target, actions) {
  target.addEventListener("keydown", event => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph") || event.altKey && event.key.length > 1;
    if (isShortcut || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function moveInTree(count) {
  const { rows } = panes.tree;
  select(rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(chosen) + count))]);
}

const toggle = () => setOpen(chosen, !step.tree.open[chosen]);
const selectParent = () => select(step.tree.parent[chosen]);
const moveInSteps = count => goTo(steps.indexOf(step) + count);

onKeys($("tree"), {
  ArrowUp: () => moveInTree(-1),
  ArrowDown: () => moveInTree(1),
  PageUp: () => moveInTree(-panes.tree.pageRows),
  PageDown: () => moveInTree(panes.tree.pageRows),
  Home: () => moveInTree(-Infinity),
  End: () => moveInTree(Infinity),
  ArrowLeft: () => step.tree.open[chosen] && step.tree.size[chosen] > 1 ? toggle() : selectParent(),
  ArrowRight: () => step.tree.size[chosen] > 1 && (step.tree.open[chosen] ? select(chosen + 1) : toggle()),
  Enter: toggle,
  " ": toggle,
});

onKeys($("steps"), { ArrowLeft: () => moveInSteps(-1), ArrowRight: () => moveInSteps(1) });

onKeys(document, {
  "[": () => moveInSteps(-1),
  "]": () => moveInSteps(1),
  "*": () => { step.tree.open.fill(1, chosen, chosen + step.tree.size[chosen]); show(chosen, stop); },
  "?": () => $("help").togglePopover(),
  u: selectParent,
  p: () => goToChange(-1),
  n: () => goToChange(1),
  w: () => $("whole").click(),
  t: switchTheme,
});

for (const text of ["source", "printed"]) {
  const view = panes[text], start = () => step.tree.span(text, chosen)[0];
  const lineStart = count => {
    const listing = text === "source" ? source : step.listing;
    return listing.starts[listing.lineAt(start()) + count];
  };
  onKeys(view.pane, {
    ArrowLeft: () => select(step.tree.next(text, start(), -1)),
    ArrowRight: () => select(step.tree.next(text, start(), 1)),
    ArrowUp: () => select(step.tree.next(text, lineStart(0), -1)),
    ArrowDown: () => select(step.tree.next(text, lineStart(1) - 1, 1)),
  });
  view.pane.onclick = event => {
    const folded = view.rows[event.target.dataset.row]?.folded, range = view.rangeOf(event);
    if (folded !== undefined) {
      $("whole").checked = true;
      const rows = step.diffRows(true, -1);
      view.show(rows, rows.findIndex(row => !row.kind && row.line === folded));
    } else if (range) {
      select(step.tree.around(text, ...range));
    }
  };
}

$("tree").onclick = event => {
  const n = Number(event.target.closest(".row")?.dataset.node);
  if (n >= 0 && (event.target.className === "twist" || n === chosen)) setOpen(n, !step.tree.open[n]);
  else select(n);
};
$("whole").onchange = showDiff;
$("previous").onclick = () => goToChange(-1);
$("next").onclick = () => goToChange(1);
$("theme").onclick = switchTheme;
addEventListener("resize", () => showDrawing(step, chosen, select));

document.title = `${data.title} · graft explore`;
$("title").textContent = data.title;
$("steps").append(...tabs);
const firstError = steps.findIndex(s => s.errors.length);
goTo(Math.max(0, firstError));
$("tree").focus({ focusVisible: false, preventScroll: true });
