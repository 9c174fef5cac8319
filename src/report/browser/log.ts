import { type Call, hasUnknownAccess, isCall } from "../calls.js";
import { eventFacts } from "../events.js";
import { describeOutcome } from "../findings.js";
import { decodeChunk, type PageFacts } from "../html/rows.js";

/** A call, notice or event, with what is too slow to work out at each keystroke. */
export interface Item {
  readonly call: Call;
  readonly time: number;
  searchText: string | undefined;
}

/** All that the page holds. */
export interface PageLog extends PageFacts {
  /** Oldest first. */
  readonly items: readonly Item[];
  readonly calls: number;
  readonly unknownAccess: number;
  findCall(id: string): Call | undefined;
}

export function loadLog(): PageLog {
  const items: Item[] = [];
  let calls = 0;
  let unknownAccess = 0;
  for (const script of document.querySelectorAll(".chunk")) {
    for (const call of decodeChunk(takeJson(script))) {
      items.push({ call, time: Date.parse(call.ts), searchText: undefined });
      if (isCall(call)) calls++;
      if (hasUnknownAccess(call)) unknownAccess++;
    }
  }
  items.sort((a, b) => a.time - b.time || (a.call.seq ?? 0) - (b.call.seq ?? 0));
  let byId: Map<string | null, Call> | undefined;
  const findCall = (id: string): Call | undefined => {
    byId ??= new Map(items.map(({ call }) => [call.call_id, call]));
    return byId.get(id);
  };
  return { ...takeJson<PageFacts>(document.querySelector("#facts") as Element), items, calls, unknownAccess, findCall };
}

/** Everything that an opened call shows, in lower case. */
export function searchTextOf(item: Item): string {
  item.searchText ??= wordsOf(item.call).join("\n").toLowerCase();
  return item.searchText;
}

function wordsOf(call: Call): unknown[] {
  const { paths, hosts, commands, tables } = call.targets;
  return [
    call.tool,
    call.args_summary,
    // A list is joined with commas.
    paths,
    hosts,
    commands,
    tables,
    call.call_id,
    call.session_id,
    call.parent_run_id,
    call.client,
    call.server,
    call.verdict,
    call.failure,
    call.phase === "event" ? [call.event, eventFacts(call)] : describeOutcome(call),
    call.detections.length > 0 ? call.detections.map(Object.values) : undefined,
  ];
}

function takeJson<T>(script: Element): T {
  script.remove();
  return JSON.parse(script.textContent as string);
}
