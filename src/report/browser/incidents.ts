import { type Call, isStopping, labelOf } from "../calls.js";
import { isRoutine } from "../events.js";
import { describeOutcome, nameFinding } from "../findings.js";
import { formatCount, formatMoment, plural } from "../format.js";
import type { Group, Latest } from "../latest.js";
import { type LeakPath, type LeakStep, leakPaths, leakSteps } from "../leaks.js";
import type { Summary } from "../summary.js";
import { repeatKey } from "../targets.js";
import { advice, callLink } from "./call-details.js";
import { badge, callRow, target } from "./call-row.js";
import { type Child, card, el, growingList } from "./dom.js";
import type { PageLog } from "./log.js";
import { exactly, hrefOf } from "./query.js";

const FIRST_SHOWN = 3;

/** What needs a look: leaks, blocks, and what happened outside calls. */
export function incidents(summary: Summary, others: readonly Call[], log: PageLog): Child {
  const leaks = leakPaths(summary.leaks, log.findCall);
  const blocks = (id: string, title: string, held: Latest<Call>): Child =>
    newestFirst(id, title, held, held.groups(repeatKey), block);
  return [
    newestFirst("leaks", "Leaks", summary.leaks, leaks, leak),
    blocks("blocks", "Blocks", summary.blocks),
    blocks("would-block", "Would have been blocked outside audit-only mode", summary.wouldBlock),
    events(others),
  ];
}

function newestFirst<T>(id: string, title: string, held: Latest<unknown>, items: T[], show: (item: T) => Child): Child {
  if (held.total === 0) return false;
  const newest = items.toReversed();
  const rest = `${plural(held.unlisted, "older one")} can be found among the calls.`;
  return card(
    id,
    title,
    formatCount(held.total),
    growingList(newest.length, FIRST_SHOWN, (from, to) => newest.slice(from, to).map(show)),
    held.unlisted > 0 && el("p", "muted", rest),
  );
}

function leak(path: LeakPath): HTMLElement {
  const [read, sent] = leakSteps(path);
  const step = ({ label, subject, hosts, facts, callId }: LeakStep, tone: string, isHeld: boolean): HTMLElement =>
    el(
      "div",
      tone,
      el("p", "label", label),
      hosts.map((host) => el("p", "", el("a", { href: hrefOf(exactly("host", host)) }, el("code", "", host)))),
      el("code", "", subject),
      el(
        "p",
        "facts",
        facts.map((fact) => el("span", "", fact)),
        callId !== undefined && (isHeld ? callLink(callId) : el("span", "", `call ${callId}, not in this page`)),
      ),
    );
  const tone = path.call.verdict === "blocked" ? "blocked" : "warned";
  const arrow = el("span", { "aria-hidden": "true" }, "→");
  return el("div", "leak", step(read, "", path.source !== undefined), arrow, step(sent, tone, true));
}

function block({ latest: call, count }: Group<Call>): HTMLElement {
  const id = call.call_id;
  const facts = [
    el("span", "", call.tool),
    el("strong", labelOf(call), describeOutcome(call)),
    el("span", "", formatMoment(call.ts)),
    id === null ? el("a", { href: hrefOf(exactly("tool", call.tool)) }, "its calls") : callLink(id),
    id !== null && count > 1 && el("a", { href: hrefOf({ like: id }) }, `${formatCount(count)} times`),
  ];
  const reasons = new Map(call.detections.filter(isStopping).map((found) => [nameFinding(found), found.why]));
  return el(
    "div",
    "block",
    badge(call),
    el(
      "div",
      "what",
      target(call),
      el("p", "facts", facts),
      [...reasons].map(([name, why]) => el("p", "", why, " ", el("code", "muted", name))),
      advice(call),
    ),
  );
}

/** Warnings lead, so that no number of ordinary restarts can bury one. */
function events(others: readonly Call[]): Child {
  if (others.length === 0) return false;
  const rank = (call: Call): number => (isRoutine(call) ? 2 : call.verdict === "allowed" ? 1 : 0);
  const sorted = others.toReversed().sort((a, b) => rank(a) - rank(b));
  const notable = sorted.filter((call) => !isRoutine(call)).length;
  const note = `${formatCount(notable)}, besides the starts and ends of runs`;
  const rows = (from: number, to: number): Child[] => sorted.slice(from, to).map((call) => callRow(call));
  return card("events", "Events", note, growingList(sorted.length, Math.min(notable, 5) || 1, rows));
}
