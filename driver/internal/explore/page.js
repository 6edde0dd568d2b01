// The state of the page, and what the mouse and the keys do to it.

const panes = { source: new TextPane("source"), printed: new TextPane("diff"), tree: new TreePane("tree") };
const tabs = steps.map((step, i) => stepTab(step, () => goTo(i)));

let step;           // that is shown
let chosen = 0;     // the selected node of its tree
let wanted = null;  // the node that the user last picked, to find again in other steps

const sourceRows = data.files.flatMap((file, i) => {
  const first = source.lineAt(file.start), end = i + 1 < data.files.length ? source.lineAt(data.files[i + 1].start) : source.count;
  const rows = Array.from({ length: end - first }, (_, k) => ({ listing: source, line: first + k, kind: "", number: k + 1 }));
  return data.files.length > 1 ? [{ note: file.name }].concat(rows) : rows;
});

function showDiff() {
  if (!step.previous) return;
  const range = step.tree.span("printed", chosen), keep = range[0] < 0 ? -1 : step.listing.lineAt(range[0]);
  panes.printed.mark(step.diffRows($("whole").checked, keep), step.listing, range);
}

// show makes n the selected node of every pane.
function show(n) {
  const { tree } = step;
  chosen = n;
  for (let p = tree.parent[n]; p >= 0; p = tree.parent[p]) tree.open[p] = 1;
  const hadFocus = $("node").contains(document.activeElement);
  panes.tree.mark(step, n, true);
  panes.source.mark(sourceRows, source, tree.span("source", n));
  showDiff();
  showNode(step, n, select);
  showDrawing(step, n, select);
  if (hadFocus) $("node").focus();
}

// select is show for a node that the user has picked. It ignores -1.
function select(n) {
  if (!(n >= 0)) return;
  wanted = n > 0 ? { id: step.tree.ids[n], range: step.tree.span("source", n) } : null;
  show(n);
}

function setOpen(n, open) {
  step.tree.open[n] = open;
  if (!open && chosen > n && chosen < n + step.tree.size[n]) select(n);
  else panes.tree.mark(step, chosen, false);
}

// goTo shows a step, with what has become of the user's node, or else its first change.
function goTo(index) {
  if (!steps[index]) return;
  step = steps[index];
  const { tree } = step, hadFocus = tabs.includes(document.activeElement);
  tabs.forEach((tab, i) => Object.assign(tab, { ariaSelected: i === index, tabIndex: i === index ? 0 : -1 }));
  if (hadFocus) tabs[index].focus();
  $("diff-pane").hidden = !step.previous;
  $("diff-title").textContent = step.failed ? `${step.name} failed` : step.changes.length ? `What ${step.name} changed` : `${step.name} changed nothing`;
  $("legend").hidden = !step.changes.length;
  $("count").textContent = `${tree.count.toLocaleString("en")} ${tree.count === 1 ? "node" : "nodes"}`;
  $("errors").replaceChildren(...step.errors.slice(0, MAX_ELEMENTS).map(({ message, start, end }) => button(
    () => select(tree.around("source", start, end)),
    element("b", "minus", start < 0 ? "Error: " : `Error at ${placeOf(start, end)}: `), message)));
  let n = wanted ? tree.ids.indexOf(wanted.id) : -1;
  if (n < 0 && wanted) n = tree.standingFor(...wanted.range);
  if (n < 0) n = step.changes.length ? step.nodeOfChange(step.changes[0]) : 0;
  tree.open[n] = 1;
  show(n);
}

// goToChange selects the nearest change in a direction that has another node.
function goToChange(direction) {
  const { stops, listing, tree } = step, line = listing.lineAt(tree.span("printed", chosen)[0]);
  const change = direction > 0 ?
    stops.find(c => c[2] > line && step.nodeOfChange(c) !== chosen) : stops.findLast(c => c[3] <= line && c[2] < line);
  if (!change) return;
  const n = step.nodeOfChange(change);
  if (n > 0) select(n);
  panes.printed.show(panes.printed.rows, panes.printed.rows.findIndex(row => row.kind && row.line === change[row.kind === "added" ? 2 : 0]));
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
  "*": () => { step.tree.open.fill(1, chosen, chosen + step.tree.size[chosen]); show(chosen); },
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
$("tree").focus({ focusVisible: false });
