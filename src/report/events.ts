import type { LoggedRecord } from "../audit/read.js";
import { fieldsOf, isObject } from "../util/json-value.js";
import type { Call, LoggedCall } from "./calls.js";

/** Readers skip `details`, which only an event has. */
export function withDetails(record: LoggedRecord): LoggedCall {
  const details: unknown = record.phase === "event" && JSON.parse(record.json).details;
  return isObject(details) ? { ...record, details } : record;
}

/** Every run has these, so they would bury the rest. */
export function isRoutine({ event }: Call): boolean {
  return event === "run_start" || event === "run_end";
}

/** What an event's details add to its summary, as raw text. */
export function eventFacts({ args_summary, details = {} }: Call): string[] {
  const { loosened, hosts } = details;
  const sentences = Array.isArray(loosened) ? loosened.filter(isText) : [];
  return [
    ...sentences.filter((sentence) => !args_summary.includes(sentence)).map((sentence) => `Loosened: ${sentence}`),
    ...Object.entries(fieldsOf(hosts)).flatMap(([server, host]) => (isText(host) ? [`${server} is at ${host}`] : [])),
  ];
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}
