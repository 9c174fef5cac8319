import { mayBePublic } from "../../detectors/text/secrets/public.js";
import type { CallContext } from "../call-context.js";
import { MIN_LENGTH } from "../lookup/forms.js";
import { isIdentifier } from "./identifiers.js";
import { isOrdinary } from "./ordinary.js";

/** What servers say about a call, rather than about what it read. */
const STATUS = /^(?:no|not|ok|done|error|failed|empty|query|command|exit|\(?\d+ (?:rows?|results?))\b|\bsuccess/i;
const SETTING = /^(?:export )?([\w.-]+) ?[=:] ?(["']?)(.*)\2$/;
/** A shorter value of a setting, with no label and no shape, is an option such as `midnight`. */
const MIN_SETTING_LENGTH = 12;

/** A short result is remembered whole, for a secret that has no shape: a passphrase, a name, a sentence. */
export function wholeValue({ call }: CallContext, text: string, maxBytes: number): string | undefined {
  if (text.length > maxBytes + 2) return undefined;
  const whole = text.trim();
  if (Buffer.byteLength(whole) > maxBytes || !isTelling(whole)) return undefined;
  if (STATUS.test(whole) && /\s/.test(whole)) return undefined;
  if (call.paths.some(({ written }) => /[./]/.test(written) && whole.includes(written))) return undefined;
  const lines = whole.split("\n").map((line) => line.trim());
  const isHarmless =
    lines.some(isHarmlessSetting) && lines.every((line) => /^(?:#|$)/.test(line) || isHarmlessSetting(line));
  return isHarmless ? undefined : whole;
}

/** A short password is remembered by its label, and needs no help from here. */
function isHarmlessSetting(line: string): boolean {
  const [, name, , value = ""] = SETTING.exec(line) ?? [];
  if (name === undefined) return false;
  return value.length < MIN_SETTING_LENGTH || !isTelling(value) || mayBePublic(value) || isIdentifier({ name, value });
}

function isTelling(value: string): boolean {
  return value.length >= MIN_LENGTH && /[\p{L}\d]/u.test(value) && !isOrdinary(value);
}
