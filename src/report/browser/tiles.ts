import type { Verdict } from "../../audit/record.js";
import type { Outcome } from "../calls.js";
import { formatCount, plural } from "../format.js";
import type { Summary } from "../summary.js";
import { byUnknownAccess, byWrites } from "../tally.js";
import { type Child, el } from "./dom.js";
import { currentQuery, type FilterName, narrowedHref } from "./query.js";

/** The totals. Each is a switch for its filter. */
export function tiles(summary: Summary): HTMLElement {
  const { calls, verdicts, outcomes, sessions, paths, wouldBlock, blocksOutsideCalls: outside } = summary;
  const outcome = (name: Outcome, words: string): Child =>
    outcomes[name] > 0 && el("a", { href: narrowedHref({ outcome: name }) }, `${formatCount(outcomes[name])} ${words}`);
  const verdict = (name: Verdict, label: string, ...notes: Child[]): HTMLElement =>
    tile(name, label, formatCount(verdicts[name]), ["verdict", name], notes);
  const changed = paths.sizeBy(byWrites);
  const isUnknown = paths.sizeBy(byUnknownAccess) > 0;
  return el(
    "section",
    { class: "tiles", "aria-label": "Totals" },
    tile("calls", "Calls", formatCount(calls), undefined, [
      el("span", "", `in ${plural(sessions.size, "session")}`),
      outcome("unanswered", "with no result"),
    ]),
    tile(
      "write",
      "Files changed",
      isUnknown && changed === 0 ? "?" : formatCount(changed),
      ["access", "write"],
      [el("span", "", isUnknown ? "not logged for older calls" : `of ${formatCount(paths.size)} touched`)],
    ),
    verdict("allowed", "Allowed"),
    verdict("warned", "Warned", wouldBlock.total > 0 && el("span", "", `${formatCount(wouldBlock.total)} would block`)),
    verdict(
      "blocked",
      "Blocked calls",
      outcome("withheld", "ran, result withheld"),
      outside > 0 && el("strong", "", `+ ${plural(outside, "block")} outside calls`),
    ),
    verdict("error", "Errors", outcome("failed", "failed at the server")),
  );
}

function tile(id: string, label: string, figure: string, filter: [FilterName, string] | undefined, notes: Child[]) {
  const face = [el("span", "label", label), el("b", "", figure)];
  const isOn = filter !== undefined && currentQuery()[filter[0]] === filter[1];
  const href = filter && narrowedHref({ [filter[0]]: isOn ? "" : filter[1] });
  return el(
    "div",
    { id: `tile-${id}`, class: `card ${id}${isOn ? " on" : ""}` },
    href === undefined ? el("div", "face", face) : el("a", { id: `switch-${id}`, class: "face", href }, face),
    el("p", "notes", notes),
  );
}
