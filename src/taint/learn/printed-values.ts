import type { Matches } from "../../detectors/text/matches.js";
import type { SecretShare } from "../../detectors/text/printed/calls.js";
import { addJudged, judgeValue, MIN_VALUE_LENGTH, type Sensitivity } from "../../detectors/text/secrets/judge.js";
import { UUID } from "../../detectors/text/secrets/literal.js";
import { addEncoded, isDescriptive, judgeStored, textInBase64 } from "../../detectors/text/secrets/stored.js";
import { MAX_TOKEN } from "../../detectors/text/secrets/value.js";
import { linesFrom, type Piece, unwrapped } from "../../detectors/text/structures/lines.js";
import { readsAsJson } from "../quoting.js";
import { isOrdinary } from "./ordinary.js";

interface Printed {
  /** The object key that the text stands under, and the path to that. */
  readonly key: string;
  readonly name: string;
  readonly share: SecretShare;
  /** The call's own arguments. What a result repeats of them is a name or a message. */
  readonly asked: string;
}

/** Where a word stands: as the whole output, as a line or a `value` field, or among other words. */
type Standing = "whole" | "alone" | "among";

const PRINTED_SECRET = {
  id: "printed_secret",
  why: "The call asked a secret store or the environment for this value.",
};

/** An error, a status, or a branch of the tree in which `pass` lists a folder. */
const MESSAGE =
  /^\W{0,3}(?:error|fatal|warn(?:ing)?|usage|exit|no|command|process)[ :\]]|^[\u2502 ]{0,40}[\u251c\u2514]|\b(?:an error|not (?:found|set|in|logged|signed)|no such|could not|cannot|unable to|denied|failed|invalid|expired)\b/i;
const IN_METADATA = /(?:^|\.)(?:metadata|labels|tags)[.[]|(?:^|\.)apiVersion$/i;
const OUTPUT_KEY = /^(?:|text|stdout|output|result|content)$/;
const VALUE_KEY = /(?:value|string|data|payload|computed|raw|plaintext|secret|password|stdout|output)$/i;
/** A word, and the `name=` or `name:` that is joined to it. */
const WORD = /\\.|(?:([\w.-]{1,64})[:=](?![=/]|\s|$))?([^\s"',{}[\]\\|\u2502]{1,8192})/g;
const MANIFEST = /\bkind\\?"?: ?\\?"?Secret\b/;
const PHRASE = /^[^\s:=]{1,40}(?: [^\s:=]{1,40}){1,9}$/;

/** Finds the secrets in what a secret store printed: bare, in fields, or among other words. */
export function findPrintedValues(text: string, printed: Printed, found: Matches): void {
  const { key, share, name } = printed;
  if (isDescriptive(key) || IN_METADATA.test(name) || /^(?:stderr|error|message)$/.test(key)) return;
  // The scanner reads a whole manifest, and knows its values from its labels and annotations.
  if (MANIFEST.test(text)) return;
  const isJson = readsAsJson(text);
  const lines = [...linesFrom(text, 0)].map(unwrapped).filter((line) => line.text !== "");
  for (const [index, line] of lines.entries()) {
    const isSure = share === "all" || (share === "last" && index === lines.length - 1);
    const isOnly = lines.length === 1 && (OUTPUT_KEY.test(key) || VALUE_KEY.test(key));
    if (isJson || readsAsJson(line.text)) judgeWords(line, isSure, printed, found);
    else if (isBare(line.text, printed)) judge(line, isOnly ? "whole" : "alone", isSure, printed, found);
    else if (!MESSAGE.test(line.text)) {
      if (isOnly && PHRASE.test(line.text) && !printed.asked.includes(line.text.split(" ", 1)[0] as string)) {
        judge(line, "whole", isSure, printed, found);
      }
      judgeWords(line, isSure, printed, found);
    }
  }
}

function isBare(line: string, { asked }: Printed): boolean {
  const name = /^\w{1,64}=(?=[^=])/.exec(line)?.[0];
  if (name !== undefined && asked.includes(name)) return false;
  return !/\s|^map\[|^[A-Z][A-Z\d_]{1,63}=[^=]|:$/.test(line);
}

function judgeWords(line: Piece, isSure: boolean, printed: Printed, found: Matches): void {
  let previous = "";
  for (const { 0: match, 1: joined, 2: word, index } of line.text.matchAll(WORD)) {
    if (word === undefined || word === ":") continue;
    const name = joined ?? previous;
    const end = index + match.length;
    previous = word;
    if (word.endsWith(":") || /^\\{0,3}":/.test(line.text.slice(end, end + 5))) continue;
    if (word.length < MIN_VALUE_LENGTH || joined === "arn" || (/^[A-Za-z_.:-]+$/.test(name) && isDescriptive(name)))
      continue;
    const standing = VALUE_KEY.test(name) ? "alone" : "among";
    judge({ start: line.start + end - word.length, text: word }, standing, isSure, printed, found);
  }
}

function judge({ start, text }: Piece, standing: Standing, isSure: boolean, { asked }: Printed, found: Matches): void {
  if (text.length > MAX_TOKEN || asked.includes(text)) return;
  const decoded = isSure ? textInBase64(text) : undefined;
  if (decoded === undefined) addJudged(sensitivityOf(text, standing, isSure), PRINTED_SECRET, start, text, found);
  else if (!isOrdinary(decoded) || decoded.includes("@")) addEncoded(PRINTED_SECRET, start, text, found);
}

function sensitivityOf(value: string, standing: Standing, isSure: boolean): Sensitivity {
  if (UUID.test(value)) return isSure && standing === "whole" ? "secret" : undefined;
  const sensitivity = judgeStored(value);
  // Where other programs print too, hex is a hash, and a word is a word.
  if (!isSure)
    return sensitivity === "secret" && standing !== "among" && !/^[\da-f]+$/.test(value) ? "secret" : undefined;
  if (sensitivity !== "credential") return sensitivity;
  if (isOrdinary(value) && !(standing === "whole" && /^\d+$/.test(value))) return undefined;
  return standing === "whole" || judgeValue(value, "password", standing === "alone" ? "quoted" : "loose")
    ? "credential"
    : undefined;
}
