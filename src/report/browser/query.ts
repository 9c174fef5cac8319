import { escapeGlob } from "../../classify/glob.js";
import { isCall, outcomeOf } from "../calls.js";
import { compileFilter } from "../filter.js";
import { repeatKey } from "../targets.js";
import { type Item, type PageLog, searchTextOf } from "./log.js";

/** Each filter's name in the URL, and its name on the page. */
export const FILTER_LABELS = {
  q: "Search",
  session: "Session",
  client: "Client",
  tool: "Tool",
  verdict: "Verdict",
  access: "Read or write",
  path: "Path",
  host: "Host",
  call: "Call",
  like: "Repeats of call",
  outcome: "Outcome",
  command: "Command",
  table: "Table",
  detection: "Detection",
  since: "From",
  until: "Before",
} as const;

export type FilterName = keyof typeof FILTER_LABELS;
export type Query = Readonly<Partial<Record<FilterName, string>>>;

/** The URL's fragment is the only place where filters are kept. */
export function currentQuery(): Query {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  return Object.fromEntries(given.filter(([name, value]) => Object.hasOwn(FILTER_LABELS, name) && value !== ""));
}

export function hrefOf(query: Query): string {
  return `#${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}

/** The current filters, with some changed. */
export function narrowedHref(changes: Query): string {
  return hrefOf({ ...currentQuery(), ...changes });
}

/** The filter for this name and no other, where the filter is a pattern. */
export function exactly(name: FilterName, value: string): Query {
  return { [name]: ["tool", "client", "path", "host"].includes(name) ? escapeGlob(value) : value };
}

/** Throws if a filter makes no sense. */
export function select(log: PageLog, query: Query): Item[] {
  const list = (value: string | undefined): string[] | undefined => (value?.trim() ? [value.trim()] : undefined);
  const passesShared = compileFilter({
    verdict: query.verdict?.split(","),
    tool: list(query.tool),
    client: list(query.client),
    path: list(query.path),
    host: list(query.host),
    access: query.access,
    session: query.session,
    callId: query.call,
    since: query.since,
  });
  const tests = ownTests(log, query);
  return log.items.filter((item) => passesShared(item.call) && tests.every((test) => test(item)));
}

/** The filters that the command line does not have. */
function ownTests(log: PageLog, { q, like, outcome, command, table, detection, until }: Query) {
  const tests: ((item: Item) => boolean)[] = [];
  if (outcome) tests.push(({ call }) => isCall(call) && outcomeOf(call) === outcome);
  if (command) tests.push(({ call }) => call.targets.commands?.includes(command) === true);
  if (table) tests.push(({ call }) => call.targets.tables?.includes(table) === true);
  if (detection) tests.push(({ call }) => call.detections.some(({ type }) => type === detection));
  if (until) {
    const end = Date.parse(until);
    tests.push(({ time }) => time < end);
  }
  if (like) {
    const model = log.findCall(like);
    const key = model && repeatKey(model);
    tests.push(({ call }) => call.verdict === model?.verdict && call.tool === model.tool && repeatKey(call) === key);
  }
  for (const word of q?.toLowerCase().match(/\S+/g) ?? []) tests.push((item) => searchTextOf(item).includes(word));
  return tests;
}
