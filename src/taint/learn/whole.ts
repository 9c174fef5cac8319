import type { CallContext } from "../call-context.js";
import { MIN_LENGTH } from "../lookup/forms.js";
import { isOrdinary } from "./ordinary.js";

/** What servers say about a call, rather than about what it read. */
const STATUS = /^(?:no|not|ok|done|error|failed|empty|query|command|exit|\(?\d+ (?:rows?|results?))\b|\bsuccess/i;
const SETTING = /^(?:export )?[\w.-]+ ?[=:] ?(["']?)(.*)\1$/;

/** A short result is remembered whole, for a secret that has no shape: a passphrase, a name, a sentence. */
export function wholeValue({ call }: CallContext, text: string, maxBytes: number): string | undefined {
  if (text.length > maxBytes + 2) return undefined;
  const whole = text.trim();
  if (Buffer.byteLength(whole) > maxBytes || !isTelling(whole)) return undefined;
  if (STATUS.test(whole) && /\s/.test(whole)) return undefined;
  if (call.paths.some(({ written }) => /[./]/.test(written) && whole.includes(written))) return undefined;
  const setting = SETTING.exec(whole)?.[2];
  return setting === undefined || isTelling(setting) ? whole : undefined;
}

function isTelling(value: string): boolean {
  return value.length >= MIN_LENGTH && /[\p{L}\d]/u.test(value) && !isOrdinary(value);
}
