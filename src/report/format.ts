const THOUSANDS = /\B(?=(?:\d{3})+$)/g;

// Not `toLocaleString`, whose first use loads locale data for about 20 ms.
export function formatCount(count: number): string {
  return String(count).replace(THOUSANDS, ",");
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The local day and time of a record. A `ts` that is no time gives placeholders of the same width. */
export function localTime(ts: string | number): { readonly day: string; readonly time: string } {
  const date = new Date(ts);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  if (Number.isNaN(local.getTime())) return { day: "????-??-??", time: "??:??:??" };
  const text = local.toISOString();
  return { day: text.slice(0, -14), time: text.slice(-13, -5) };
}

export function formatMoment(ts: string | number): string {
  const { day, time } = localTime(ts);
  return `${day} ${time}`;
}

export function formatPlace(place: { readonly file: string; readonly line: number }): string {
  return `${nameOf(place.file)} line ${place.line}`;
}

/** Keeps both ends, since a path's name and a command's start matter most. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = Math.floor((length - 1) / 2);
  return `${text.slice(0, start)}…${text.slice(start + 1 - length)}`;
}

/** For a list that filled up. */
export function describeUnlisted(uses: number): string {
  return `${plural(uses, "later use")} did not fit in this list; filter the report to see them`;
}

export function describePeriod({ from, to }: { readonly from: number; readonly to: number }): string {
  if (from > to) return "";
  const end = localTime(to);
  return `${formatMoment(from)} to ${localTime(from).day === end.day ? end.time : formatMoment(to)}`;
}

/** With its last separator, of either kind: a log can be read on another system. Empty for a bare name. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/", path.length - 2);
  return path.slice(0, (slash === -1 ? path.lastIndexOf("\\", path.length - 2) : slash) + 1);
}

export function nameOf(path: string): string {
  return path.slice(folderOf(path).length);
}

/** Says that a filter by reads or writes has left older calls out. */
export function describeUnknownAccess(calls: number): string {
  return `Reads and writes were not logged for ${plural(calls, "older call")}, which this filter leaves out.`;
}
