import { describePeriod, describeUnknownAccess, formatCount, formatMoment, plural } from "../format.js";
import { type Child, el } from "./dom.js";
import type { PageLog } from "./log.js";
import type { Query } from "./query.js";

export function header({ chain, items, log }: PageLog): HTMLElement {
  const period = describePeriod({ from: items[0]?.time ?? 1, to: items.at(-1)?.time ?? 0 });
  return el(
    "header",
    "",
    el(
      "div",
      "",
      el("p", "label", "Agent Guard"),
      el("h1", "", "What your agent did"),
      el("p", "muted", period || log),
    ),
    el(
      "div",
      `chain ${chain.tone}`,
      el("p", "", el("strong", "", chain.title), " ", chain.headline),
      chain.notes.map((note) => el("p", "muted", note)),
    ),
  );
}

export function footer({ log, made }: PageLog): HTMLElement {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return el("footer", "muted", `Made from ${log} on ${formatMoment(made)}. Times are in ${zone}.`);
}

/** Beside the search box: how many calls match, and every reason why a call that happened might not. */
export function scope(log: PageLog, query: Query, matching: number): Child {
  const { calls, filters, unknownAccess, chain } = log;
  const all = plural(calls, "call");
  const caveats = [
    describeLeftOut(log),
    filters !== "" && `This page holds only what passed ${filters}.`,
    query.access !== undefined && unknownAccess > 0 && describeUnknownAccess(unknownAccess),
    chain.tone === "blocked" && "The log is damaged, so calls may be missing or altered.",
  ];
  return [
    el("p", { id: "shown" }, Object.keys(query).length > 0 ? `${formatCount(matching)} of ${all}` : all),
    caveats.map((caveat) => caveat && el("p", "caveat warned", caveat)),
  ];
}

function describeLeftOut({ calls, leftOut }: PageLog): string | false {
  if (leftOut.calls + leftOut.others === 0) return false;
  const others = leftOut.others > 0 ? ` and ${plural(leftOut.others, "other record")}` : "";
  return (
    `The log has ${plural(calls + leftOut.calls, "call")}, too many for one page. ` +
    `Left out of the search and of every count: ${plural(leftOut.calls, "call")}${others}, none later than ${formatMoment(leftOut.until)}. ` +
    "To find them, run agent-guard report with --path, --session, --tool or another filter."
  );
}
