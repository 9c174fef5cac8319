import type { Reason } from "../../rule.js";
import type { Matches } from "../matches.js";
import { isDummy } from "./dummy.js";
import type { Label } from "./labels.js";
import { isLiteral } from "./literal.js";
import { isUnlikeWords, looksGenerated, looksRandom } from "./randomness.js";

/**
 * How surely a value is data. A `variable` is `NAME=value`, where even a plain word is meant literally.
 * A `bare` value has no quotes and may be code or prose. A `loose` one merely follows its label.
 */
export type ValueSyntax = "variable" | "quoted" | "bare" | "loose";

export type Sensitivity = "secret" | "credential" | undefined;

export const MIN_VALUE_LENGTH = 6;

const MIN_LENGTHS = { password: MIN_VALUE_LENGTH, key: 8, token: 12 };

const CODE =
  /[()[\]{}<>|]|&&|\?[.?]|::|[=!]=[^=]|^[!&*@+=-]|^[A-Za-z_$][\w$]{0,40}!?(?:\.[A-Za-z_$#][\w$]{0,40}!?){1,8}$/;
// Digits that are part of a technical word, as in `Uint8Array` or `base64Password`.
const TECHNICAL =
  /base-?(?:32|58|64)|b64|utf-?(?:8|16)|u?int(?:8|16|32|64)|sha-?\d{1,3}|md5|aes-?\d{3}|[hre]s(?:256|384|512)|x509|pkcs#?\d{1,2}|ed25519|oauth-?2|argon2|pbkdf2|i18n|k8s|ec2|2fa|\d{1,4}-(?:bit|byte|char|digit)|[-_.]v\d/gi;
const FIXTURE = /test|mock|fake|dummy|[a-z_-]123(?:456)?$/i;
const NAMES_ITSELF = /pass(?:word|phrase|wd)|secret|token|credential|key/i;
const SENTENCE = /\b(?:must|should|cannot|characters|least|see|use|the|is|or|from|new|await)\b|[,;:=] |[({[]/i;

/** Whether a labelled value is a secret to mask, a credential to remember, or neither. */
export function judgeValue(value: string, label: Label, syntax: ValueSyntax): Sensitivity {
  if (value.length < MIN_LENGTHS[label]) return undefined;
  const isData = syntax === "variable" || syntax === "quoted";
  const isRandom = isRandomValue(value, label, isData);
  if (!isRandom && !looksLikePassword(value, label, syntax)) return undefined;
  if ((!isData && !isRandom && CODE.test(value)) || isDummy(value) || !isLiteral(value)) return undefined;
  return isRandom ? "secret" : "credential";
}

export function addJudged(sensitivity: Sensitivity, rule: Reason, start: number, value: string, found: Matches): void {
  if (sensitivity === "secret") found.addGenericSecret(rule, start, value);
  if (sensitivity === "credential") found.addCredential(start, value);
}

function isRandomValue(value: string, label: Label, isData: boolean): boolean {
  if (/\s/.test(value)) return label !== "token" && value.split(/\s+/).every(isUnlikeWords) && looksGenerated(value);
  return isData || isOneToken(value, label) ? looksRandom(value) : looksGenerated(value);
}

/** Without quotes, signs mostly mean code. Generated passwords have some too. */
function isOneToken(value: string, label: Label): boolean {
  return /^[\w+/.~=:-]+$/.test(value) || (label === "password" && /^[\w!@#$%^&*+-]+$/.test(value) && !CODE.test(value));
}

/** A remembered value blocks later posts that hold it, so it must be unlike a word, a name or a sentence. */
function looksLikePassword(value: string, label: Label, syntax: ValueSyntax): boolean {
  if (label === "password" && syntax === "variable") return true;
  if (/\s/.test(value)) return label === "password" && syntax !== "loose" && isSpacedPassword(value);
  if (label !== "password" && !/\d/.test(value)) return false;
  const digits = value.replace(TECHNICAL, "").replace(/\D+/g, "").length;
  const hasLetters = /[A-Za-z]{2}/.test(value);
  if (label !== "password") {
    return hasLetters && !FIXTURE.test(value) && digits >= (label === "key" ? 2 : 4) && syntax !== "loose";
  }
  if (/^\d+$/.test(value)) return syntax !== "loose";
  if (digits > 1 || (digits === 1 && !NAMES_ITSELF.test(value))) return hasLetters;
  if (syntax === "loose") return false;
  return (hasLetters && /[@#$%^&*]|!./.test(value)) || isPassphrase(value);
}

/** Under `password`, words with spaces between them are far more often a form's label or its error message. */
function isSpacedPassword(value: string): boolean {
  const words = value.trim().split(/\s+/);
  if (words.length > 8 || NAMES_ITSELF.test(value) || SENTENCE.test(value)) return false;
  const isChosen = (word: string): boolean =>
    isUnlikeWords(word) || /^\d{4,8}!?$/.test(word) || (word.length >= 6 && /[a-z]{3}-?\d\d/i.test(word));
  return (
    /^[a-z]{4,12}(?: [a-z]{4,12}){3,7}$/.test(value) || words.some((word) => isChosen(word.replace(TECHNICAL, "")))
  );
}

function isPassphrase(value: string): boolean {
  return /^[A-Za-z]{3,12}(?:-[A-Za-z]{3,12}){2,9}$/.test(value) && !NAMES_ITSELF.test(value);
}
