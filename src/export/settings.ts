import { readFileSync } from "node:fs";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { getStringFromEnv, parseKeyPairsIntoRecord } from "@opentelemetry/core";
import type { HttpHeaders, TlsFiles } from "../servers/remote/http.js";
import { errorCode } from "../util/errors.js";
import { LONGEST_TIMER_MS } from "../util/time.js";

// The variables are those of https://opentelemetry.io/docs/specs/otel/protocol/exporter/
const PREFIX = "OTEL_EXPORTER_OTLP_";
const LOGS_PATH = "/v1/logs";
const PROTOCOLS = ["http/protobuf", "http/json"] as const;
const DEFAULT_TIMEOUT_MS = 10_000;

export type Protocol = (typeof PROTOCOLS)[number];

export interface CollectorSettings {
  readonly url: URL;
  readonly protocol: Protocol;
  readonly headers: HttpHeaders;
  readonly gzip: boolean;
  readonly timeoutMs: number;
  readonly tls: TlsFiles;
}

interface Variable {
  readonly name: string;
  readonly value: string;
}

/** Throws on a setting that makes no sense. No error quotes a URL or a header, since either may hold a key. */
export function readCollectorSettings(flag: string | undefined): CollectorSettings {
  return {
    url: readUrl(flag),
    protocol: readChoice("PROTOCOL", PROTOCOLS),
    headers: { ...readHeaders(`${PREFIX}HEADERS`), ...readHeaders(`${PREFIX}LOGS_HEADERS`) },
    gzip: readChoice("COMPRESSION", ["none", "gzip"]) === "gzip",
    timeoutMs: readTimeout(),
    tls: { ca: readFile("CERTIFICATE"), cert: readFile("CLIENT_CERTIFICATE"), key: readFile("CLIENT_KEY") },
  };
}

/** The variable for logs outranks the one for all signals. */
function variable(option: string): Variable | undefined {
  for (const name of [`${PREFIX}LOGS_${option}`, `${PREFIX}${option}`]) {
    const value = getStringFromEnv(name)?.trim();
    if (value !== undefined) return { name, value };
  }
  return undefined;
}

function readUrl(flag: string | undefined): URL {
  const given = flag === undefined ? variable("ENDPOINT") : { name: "--otlp", value: flag };
  if (given === undefined) throw new Error(`Name the collector with --otlp URL, or set ${PREFIX}ENDPOINT.`);
  const url = URL.canParse(given.value) ? new URL(given.value) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error(`${given.name} takes an http or https URL, such as http://localhost:4318`);
  }
  const isWhole = given.name === `${PREFIX}LOGS_ENDPOINT` || url.pathname.endsWith(LOGS_PATH);
  if (!isWhole) url.pathname = url.pathname.replace(/\/$/, "") + LOGS_PATH;
  return url;
}

/** The first choice is the default. */
function readChoice<Choice extends string>(option: string, choices: readonly [Choice, ...Choice[]]): Choice {
  const given = variable(option);
  if (given === undefined) return choices[0];
  const choice = choices.find((each) => each === given.value.toLowerCase());
  if (choice !== undefined) return choice;
  const advice = `Set ${PREFIX}LOGS_${option} to ${choices.join(" or ")}.`;
  throw new Error(`${given.name} is ${JSON.stringify(given.value)}, which export does not support. ${advice}`);
}

function readHeaders(name: string): HttpHeaders {
  const entries = (getStringFromEnv(name) ?? "").split(",").filter((entry) => entry.trim() !== "");
  return Object.fromEntries(
    entries.map((entry, at) => {
      try {
        const [key = "", value = ""] = Object.entries(parseKeyPairsIntoRecord(entry))[0] ?? [];
        validateHeaderName(key);
        validateHeaderValue(key, value);
        return [key.toLowerCase(), value];
      } catch {
        throw new Error(`Entry ${at + 1} of ${name} is no header. Write name=value, with commas between entries.`);
      }
    }),
  );
}

function readTimeout(): number {
  const given = variable("TIMEOUT");
  if (given === undefined) return DEFAULT_TIMEOUT_MS;
  if (!/^\d+$/.test(given.value))
    throw new Error(`${given.name} takes milliseconds; got ${JSON.stringify(given.value)}`);
  // 0 means no limit.
  return Math.min(Number(given.value) || LONGEST_TIMER_MS, LONGEST_TIMER_MS);
}

function readFile(option: string): Buffer | undefined {
  const given = variable(option);
  try {
    return given && readFileSync(given.value);
  } catch (error) {
    // The value may be the key itself, pasted in place of its path.
    throw new Error(`Cannot read the file that ${given?.name} names (${errorCode(error)}).`);
  }
}
