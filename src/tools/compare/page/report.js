// The report's tables, its lists of cases, and the commands that trace them.

const SLOWEST = 8;
/** A longer list of cases starts with this many, and a button for the rest. */
const FIRST_CASES = 200;
/** Given to the trace of a case that did not finish, unless the comparison had a limit for each case. */
const TRACE_LIMIT = ["--max-nodes", "1000000"];

const policies = data.policies.map(({ name, cases, gaps }) => ({
  name,
  gaps,
  cases: cases.map(([number, answer, nodes, seconds, [best, bound], toBest], index) => ({ index, number, answer, nodes, seconds, best, bound, toBest })),
}));
const hasGaps = Boolean(policies[0]?.gaps);
const indexOfCase = new Map(policies[0]?.cases.map(({ number, index }) => [number, index]));

const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function copyable(text) {
  const code = element("code", ...breakable(text));
  const copy = button(async () => {
    getSelection().selectAllChildren(code);
    // Where the browser withholds the clipboard, the text is left selected.
    copy.textContent = await navigator.clipboard?.writeText(text).then(() => "Copied", () => null) ?? "Ctrl-C";
  }, "Copy");
  return element("div.copyable", code, copy);
}

/** The command that traces a case under one policy, or merges its trees under two. */
function traceCommand(number, names) {
  if (data.trace_command.length === 0) return "";
  const isUnfinished = policies.some(({ name, cases }) => names.includes(name) && cases[indexOfCase.get(number)]?.answer === null);
  const isLimited = data.trace_command.some((word) => ["--max-nodes", "--timeout"].includes(word));
  const options = [...new Set(names)].flatMap((name) => ["--policy", name]);
  const words = [...data.trace_command, ...(isUnfinished && !isLimited ? TRACE_LIMIT : []), "--case", `${number}`, ...options, "-o", `case-${number}.html`];
  const command = copyable(words.map(quoted).join(" "));
  if (!data.trace_command.includes("-")) return command;
  return element("div", command, element("p.faint", "The cases came from standard input, so pipe the same ones into this command."));
}

function table([headings, ...rows]) {
  const cell = (text, column) => {
    const made = column === 0 ? element("td", ...breakable(text)) : element("td", text);
    made.dataset.heading = headings[column];
    return made;
  };
  const body = element("tbody", element("tr", ...headings.map((text) => element("th", text))));
  for (const cells of rows) body.append(element("tr", ...cells.map(cell)));
  return element("table", body);
}

/** Lists of buttons, of which one is picked at a time; `detail` gives what is shown below them for it. */
function pickable(lists, detail) {
  const [all, below] = [element("div"), element("div")];
  const pick = (item, made) => {
    all.querySelector("[aria-current]")?.removeAttribute("aria-current");
    made.ariaCurrent = true;
    below.replaceChildren(...detail(item));
  };
  for (const { heading, items, label } of lists.filter(({ items }) => items.length > 0)) {
    const list = all.appendChild(element("div.cases"));
    const fill = (count) => {
      list.replaceChildren(element("span", heading));
      for (const item of items.slice(0, count)) {
        const onPick = ({ currentTarget }) => {
          pick(item, currentTarget);
          showCase(indexOfCase.get(item.number));
        };
        list.append(button(onPick, label(item)));
      }
      if (count < items.length) list.append(button(() => fill(items.length).children[count + 1].focus(), `${format(items.length - count)} more`));
      return moveByArrows(list);
    };
    fill(FIRST_CASES);
    if (!all.querySelector("[aria-current]")) pick(items[0], list.querySelector("button"));
  }
  all.append(below);
  return all;
}

function fillHardCases() {
  for (const { name, cases } of policies) {
    const unfinished = cases.filter(({ answer }) => answer === null);
    const slowest = cases.filter(({ answer }) => answer !== null).sort((left, right) => right.seconds - left.seconds);
    const lists = [
      { heading: `Unfinished (${format(unfinished.length)}):`, items: unfinished, label: ({ number }) => `${number}` },
      { heading: "Slowest:", items: slowest.slice(0, SLOWEST), label: ({ number, seconds }) => `${number} (${formatTime(seconds)})` },
    ];
    byId("hard-cases").append(element("article", element("h3", ...breakable(name)), pickable(lists, ({ number }) => [traceCommand(number, [name])])));
  }
}

function fillDisagreements() {
  byId("disagreements").hidden = data.disagreements.length === 0;
  for (const [policy, found] of Map.groupBy(data.disagreements, ({ policy }) => policy)) {
    const items = found.map((disagreement) => ({ ...disagreement, number: disagreement.case }));
    const detail = ({ number, answer, reference, reference_answer }) => [
      reference === policy
        ? element("p", `On case ${number} it gives ${reference_answer}, but when run again, ${answer}.`)
        : element("p", `On case ${number} it gives ${answer}, but `, ...breakable(reference), ` gives ${reference_answer}.`),
      traceCommand(number, [reference, policy]),
    ];
    const list = { heading: `${plural(items.length, "case")}:`, items, label: ({ number }) => `${number}` };
    byId("disagreements").append(element("h3", ...breakable(policy)), pickable([list], detail));
  }
}

const plotted = () => ["across", "up"].map((id) => policies[byId(id).selectedIndex]);
let shownCase = 0;

function describeUnfinished({ best, bound, toBest }) {
  const found = best === null ? "" : `; best ${best} after ${formatTime(toBest)}`;
  return `unfinished${found}${bound === null ? "" : `; bound ${bound}`}`;
}

function showCase(index) {
  if (index === undefined) {
    byId("case-facts").replaceChildren(element("p.notice", "The report has no case with this number."));
    return scatter.mark(null);
  }
  const { number } = policies[0].cases[(shownCase = index)];
  const rows = policies.map(({ name, cases: { [index]: result } }) => [name, result.answer ?? describeUnfinished(result), format(result.nodes), formatTime(result.seconds)]);
  byId("case").value = number;
  byId("case-facts").replaceChildren(table([["policy", "answer", "nodes", "time"], ...rows]), traceCommand(number, plotted().map(({ name }) => name)));
  scatter.mark(index);
}

function drawCharts() {
  if (hasGaps) drawGaps(policies);
  drawSolved(policies);
  scatter.paint(...plotted());
  showCase(shownCase);
}

function listen() {
  for (const id of ["across", "up"]) byId(id).onchange = drawCharts;
  byId("case").oninput = ({ target }) => showCase(indexOfCase.get(target.valueAsNumber));
  scatter.canvas.onclick = ({ offsetX, offsetY }) => showCase(scatter.nearest(offsetX, offsetY));
  scatter.canvas.onkeydown = (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    showCase(scatter.neighbour(shownCase, ...move));
  };
  addEventListener("resize", drawCharts);
}

document.title = byId("title").textContent = data.title;
byId("tuned").hidden = !data.tuned;
if (data.tuned) {
  const [policy, winner] = data.tuned;
  byId("tuned").append(copyable(policy), ...(winner === policy ? [] : ["The best while tuning, which was not confirmed:", copyable(winner)]));
}
for (const block of data.blocks) byId("blocks").append(block.table ? table(block.table) : element("p", ...breakable(block.text)));
fillDisagreements();
byId("by-case").hidden = indexOfCase.size === 0;
if (indexOfCase.size > 0) {
  for (const id of ["across", "up"]) byId(id).append(...policies.map(({ name }) => element("option", name)));
  byId("up").selectedIndex = policies.length - 1;
  shownCase = policies[0].cases.reduce((slowest, other) => (other.seconds > slowest.seconds ? other : slowest)).index;
  byId("gaps-section").hidden = !hasGaps;
  byId("solved-section").hidden = policies.every(({ cases }) => cases.every(({ answer }) => answer === null));
  fillHardCases();
  drawWorth(data.worth);
  drawCharts();
  listen();
}
