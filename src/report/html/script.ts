/** Runs in the browser. Logged text reaches the page only as text nodes. */
export const SCRIPT = `
const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const form = byId("filters");
const calls = JSON.parse(byId("data").textContent);
for (const call of calls) call.text = [...call.cells, ...call.details.map(([, text]) => text)].join(" ").toLowerCase();
let matching = [];

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function row({ verdict, cells, details }) {
  const classes = ["muted", "badge " + verdict, "mono", "mono muted", "mono finding " + verdict];
  const summary = element("summary", "", ...cells.map((text, index) => element("span", classes[index], text)));
  const facts = details.flatMap(([label, text]) => [element("dt", "", label), element("dd", "mono", text)]);
  return element("details", "call", summary, element("dl", "", ...facts));
}

function showMore() {
  const list = byId("calls");
  list.append(...matching.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(row));
  const shown = list.childElementCount;
  byId("shown").textContent = shown === 0 ? "No call matches." : shown + " of " + matching.length.toLocaleString("en");
  byId("more").hidden = shown === matching.length;
}

function applyFilters() {
  const words = form.elements.text.value.toLowerCase().split(" ");
  const verdict = form.elements.verdict.value;
  matching = calls.filter((call) => (!verdict || call.verdict === verdict) && words.every((word) => call.text.includes(word)));
  byId("calls").replaceChildren();
  showMore();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
applyFilters();
`;
