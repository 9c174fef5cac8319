import { userInfo } from "node:os";
import { attempt } from "../../util/errors.js";
import type { Status } from "./types.js";

/** A test of `find` that a name does not answer. Undefined where the status does not either. */
export type StatusTest = (status: Status) => boolean | undefined;

export const AGE = /^-([acm])(time|min)$/;
const NEWER = /^-(?:([ac]?)newer|newer([acm])([mt]))$/;
const THIS_USER = /^(?:\$\{?(?:USER|LOGNAME|E?UID)\}?|(?:\$\(|`)(?:whoami|id -un?)[)`])$/;
const AMOUNT = /^([+-]?)(\d+)([bcwkMG]?)$/;
const BYTES: Readonly<Record<string, number>> = { c: 1, w: 2, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const SECONDS: Readonly<Record<string, number>> = { sec: 1, min: 60, hour: 3600, day: 86_400, week: 604_800 };
const AGO = /^(?:-(?=\d+ ?\w+$)|(?=\d+ ?\w+ ago$))(\d+) ?(sec|min|hour|day|week)/;
const MODE_CLAUSE = /^([ugoa]{0,3})[=+]([rwx]{1,3})$/;
const BITS: Readonly<Record<string, number>> = { u: 0o700, g: 0o70, o: 0o7, a: 0o777, r: 0o444, w: 0o222, x: 0o111 };

/** For a test that takes a value. */
export function statusTestOf(word: string, value: string): StatusTest | undefined {
  // A size is rounded up to whole units, which are blocks of 512 bytes unless the value names another.
  if (word === "-size") return ({ size }) => compare(Math.ceil(size / (BYTES[value.slice(-1)] ?? 512)), value);
  if (word === "-links") return ({ nlink }) => compare(nlink, value);
  if (word === "-user" || word === "-uid") return ownerTest(value);
  if (word === "-perm") return modeTest(value);
  const [, field, unit] = AGE.exec(word) ?? [];
  if (unit) {
    const period = unit === "min" ? 60_000 : 86_400_000;
    return (status) => compare(Math.floor((status.now - timeOf(status, field)) / period), value);
  }
  const [isNewer, short, long, reference] = NEWER.exec(word) ?? [];
  if (!isNewer) return undefined;
  return (status) => {
    const limit = reference === "t" ? dateOf(value, status.now) : status.modifiedAt(value);
    return limit === undefined ? undefined : timeOf(status, short ?? long) > limit;
  };
}

/** `-readable`, `-writable` and `-executable` are taken to ask about the owner. */
export function accessTestOf(word: string): StatusTest | undefined {
  const bit = ["-executable", "-writable", "-readable"].indexOf(word);
  return bit < 0 ? undefined : ({ mode }) => (mode & (0o100 << bit)) !== 0;
}

function compare(actual: number, amount: string): boolean | undefined {
  const [, sign, count] = AMOUNT.exec(amount) ?? [];
  if (count === undefined) return undefined;
  return Math.sign(actual - Number(count)) === (sign ? Number(`${sign}1`) : 0);
}

/** Of other users, only root is known by name. */
function ownerTest(owner: string): StatusTest {
  const me = attempt(() => userInfo());
  const isMe = THIS_USER.test(owner) || owner === me?.username;
  const wanted = isMe ? me?.uid : Number(owner === "root" ? 0 : owner);
  return ({ uid }) => (Number.isInteger(wanted) ? uid === wanted : undefined);
}

/** `-MODE` asks for all of its bits, `/MODE` or `+MODE` for any, and a bare mode for just those. */
function modeTest(value: string): StatusTest {
  const bits = bitsOf(value.replace(/^[-/+]/, ""));
  return ({ mode }) => {
    if (bits === undefined) return undefined;
    if (value.startsWith("-")) return (mode & bits) === bits;
    return /^[/+]/.test(value) ? bits === 0 || (mode & bits) !== 0 : (mode & 0o7777) === bits;
  };
}

function bitsOf(mode: string): number | undefined {
  if (/^[0-7]{1,4}$/.test(mode)) return Number.parseInt(mode, 8);
  const union = (letters: string): number => [...letters].reduce((bits, letter) => bits | (BITS[letter] ?? 0), 0);
  let bits = 0;
  for (const clause of mode.split(",")) {
    const [, who, rights] = MODE_CLAUSE.exec(clause) ?? [];
    if (!rights) return undefined;
    bits |= union(who || "a") & union(rights);
  }
  return bits;
}

function timeOf({ atimeMs, ctimeMs, mtimeMs }: Status, field: string | undefined): number {
  return field === "a" ? atimeMs : field === "c" ? ctimeMs : mtimeMs;
}

/** For `2024-05-01`, with or without a time, `2 days ago` and `yesterday`. */
function dateOf(text: string, now: number): number | undefined {
  const [, count, unit = ""] = AGO.exec(text === "yesterday" ? "1 day ago" : text) ?? [];
  if (count) return now - 1000 * Number(count) * (SECONDS[unit] ?? 0);
  // Without a time, JavaScript would read the date as UTC.
  return /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text) || undefined
    : undefined;
}
