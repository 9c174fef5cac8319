// The page's script. It filters and counts with the code of `agent-guard report`, so the two agree.
import { isCall } from "../calls.js";
import { Summary } from "../summary.js";
import { callRow } from "./call-row.js";
import { type Child, card, el, fill, growingList } from "./dom.js";
import { FilterForm } from "./filter-form.js";
import { footer, header, scope } from "./header.js";
import { incidents } from "./incidents.js";
import { lists } from "./lists.js";
import { type Item, loadLog } from "./log.js";
import { currentQuery, type Query, select } from "./query.js";
import { tiles } from "./tiles.js";
import { timeline } from "./timeline.js";

const FIRST_CALLS = 25;

const log = loadLog();
const controls = new FilterForm(log, render);
const results = el("div", "results");
document.body.append(header(log), el("main", "", controls.form, results), footer(log));
render();

/** Following a link redraws the page, that link included, so another element must take the focus. */
let focusNext: string | undefined;
addEventListener("click", ({ target }) => {
  const link = (target as Element).closest("a");
  focusNext = link ? link.id || (controls.form.contains(link) ? "status" : "calls-title") : undefined;
});
addEventListener("hashchange", () => {
  controls.endTyping();
  render();
  if (focusNext !== undefined) document.getElementById(focusNext)?.focus();
  focusNext = undefined;
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  controls.form.querySelector("input")?.focus();
});

function render(): void {
  const query = currentQuery();
  let items: Item[];
  try {
    items = select(log, query);
  } catch (error) {
    controls.show(
      el("p", "caveat blocked", `This address has a filter that makes no sense. ${(error as Error).message}`),
    );
    fill(results);
    return;
  }
  const summary = new Summary();
  for (const { call, time } of items) summary.add(call, time);
  const calls = items.filter(({ call }) => isCall(call));
  const others = items.filter(({ call }) => !isCall(call)).map(({ call }) => call);
  const sections = [incidents(summary, others, log), callList(calls, query)];
  // Whoever sets a filter is looking for calls.
  if (Object.keys(query).length > 0) sections.reverse();
  controls.show(scope(log, query, summary.calls));
  fill(
    results,
    tiles(summary),
    query.call === undefined && timeline(calls, summary.period),
    el("div", "columns", el("div", "stack", sections), el("aside", "", lists(summary))),
  );
}

function callList(calls: readonly Item[], query: Query): Child {
  if (calls.length === 0) {
    const isEmpty = log.calls === 0 && log.filters === "";
    const text = isEmpty ? "No calls yet. They appear once a client uses a tool." : "No call in this page matches.";
    return card("calls", "Calls", false, el("p", "empty muted", text));
  }
  const rows = (from: number, to: number): Child[] =>
    calls
      .slice(calls.length - to, calls.length - from)
      .reverse()
      .map(({ call }) => callRow(call, query.call !== undefined));
  return card("calls", "Calls", "newest first", growingList(calls.length, FIRST_CALLS, rows));
}
