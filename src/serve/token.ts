import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { LiveGuard } from "../guard/open.js";
import { statePath } from "../state/folder.js";
import { makePrivateFolder } from "../util/files.js";

const VARIABLE = "AGENT_GUARD_TOKEN";
/** What can stand unchanged both in a header and in a URL's path. */
const WELL_FORMED = /^[\w.~+/=-]{20,200}$/;

export interface Token {
  readonly value: string;
  /** The variable or the file that holds it. */
  readonly place: string;
}

/** Takes the token out of the environment, so that no program that we start can inherit it or name it in the config. */
export function takeToken(): Token {
  const given = process.env[VARIABLE]?.trim();
  delete process.env[VARIABLE];
  const token = given ? { value: given, place: VARIABLE } : keptToken();
  if (WELL_FORMED.test(token.value)) return token;
  throw new Error(`The token in ${token.place} must be 20 to 200 characters from A-Z a-z 0-9 . _ ~ + / = -`);
}

/** A client's settings hold the token, and an agent may read those. So it is masked, and kept from leaving, like any key. */
export function protectToken({ value }: Token, { guard, session }: LiveGuard): void {
  const source = { label: "the token of agent-guard serve", callId: "", server: "", places: [], hosts: undefined };
  const token = { value, source, isCredential: true, maskedAs: "agent_guard_token" };
  session.memory.remember([token], guard.rules.taint, guard.scrub);
}

function keptToken(): Token {
  const place = statePath("serve-token");
  if (!existsSync(place)) {
    makePrivateFolder(statePath());
    writeFileSync(place, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flag: "wx" });
  }
  return { value: readFileSync(place, "utf8").trim(), place };
}
