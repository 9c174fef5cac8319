import { describeUnlisted, folderOf, formatCount, nameOf } from "../format.js";
import type { Summary } from "../summary.js";
import { byCalls, byReads, byUnknownAccess, byWrites, type Count, type Score, type Tally } from "../tally.js";
import { type Child, card, el, growingList } from "./dom.js";
import { exactly, type FilterName, narrowedHref, type Query } from "./query.js";

const FIRST_SHOWN = 6;

interface List {
  readonly id: string;
  readonly title: string;
  readonly tally: Tally;
  readonly filter: FilterName;
  /** What its links set besides. */
  readonly also?: Query;
  /** The number to show. By default, that of calls. */
  readonly figure?: Score;
  readonly isRarestFirst?: boolean;
}

/** What the calls touched. Each name leads to its calls. */
export function lists({ paths, hosts, commands, tables, tools, detections, clients, sessions }: Summary): Child {
  const files = { tally: paths, filter: "path" } as const;
  const all: List[] = [
    { id: "writes", title: "Files changed", ...files, also: { access: "write" }, figure: byWrites },
    { id: "reads", title: "Files read", ...files, also: { access: "read" }, figure: byReads },
    { id: "files", title: "Files read or changed", ...files, figure: byUnknownAccess },
    // A host that was called once is the one worth a look.
    { id: "hosts", title: "Hosts", tally: hosts, filter: "host", isRarestFirst: true },
    { id: "commands", title: "Commands", tally: commands, filter: "command" },
    { id: "tables", title: "Tables", tally: tables, filter: "table" },
    { id: "detections", title: "Detections", tally: detections, filter: "detection" },
    { id: "tools", title: "Tools", tally: tools, filter: "tool" },
    { id: "clients", title: "Clients", tally: clients, filter: "client" },
    { id: "sessions", title: "Sessions", tally: sessions, filter: "session" },
  ];
  return all.map(list);
}

function list({ id, title, tally, filter, also, figure = byCalls, isRarestFirst }: List): Child {
  const size = tally.sizeBy(figure);
  if (size === 0) return false;
  const most = figure(tally.top(1, figure)[0] as Count);
  const order: Score = isRarestFirst ? (count) => 1 / figure(count) : figure;
  const row = (count: Count): HTMLElement => {
    const { name } = count;
    const label = filter === "path" ? [el("span", "muted", folderOf(name)), el("wbr", ""), nameOf(name)] : name;
    const href = narrowedHref({ ...exactly(filter, name), ...also });
    const link = el(
      "a",
      { class: "entry", href },
      el("code", "", label),
      el("span", "count", formatCount(figure(count))),
    );
    link.style.setProperty("--share", `${(figure(count) / most) * 100}%`);
    return link;
  };
  return card(
    id,
    title,
    `${formatCount(size)}${isRarestFirst && size > 1 ? ", rarest first" : ""}`,
    growingList(size, FIRST_SHOWN, (from, to) => tally.top(to, order).slice(from).map(row)),
    tally.unlisted > 0 && el("p", "muted", `${describeUnlisted(tally.unlisted)}.`),
  );
}
