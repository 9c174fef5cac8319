import { scanPlainViews } from "../../detectors/text/decorated/views.js";
import { Matches } from "../../detectors/text/matches.js";
import { secretShareOf } from "../../detectors/text/printed/calls.js";
import { keyLinesIn, showsKeyFile } from "../../detectors/text/printed/key-lines.js";
import { PRIVATE_KEY } from "../../detectors/text/secrets/private-key.js";
import type { TextScan } from "../../detectors/text/types.js";
import { type CallContext, type ScannedText, toolWords } from "../call-context.js";
import { findPrintedValues } from "./printed-values.js";

type Position = Pick<ScannedText, "key" | "name">;

/** Each word of the result is looked for in this much of the arguments. */
const MAX_ASKED = 4096;

/** For a call that says that its result is a secret, gives the scan that finds it in each of the result's strings. */
export function printedSecretFinder(
  context: CallContext,
): ((text: string, position: Position) => TextScan) | undefined {
  const { call } = context;
  const share = secretShareOf(call, toolWords(context));
  const isKeyFile = showsKeyFile(call);
  if (share === undefined && !isKeyFile) return undefined;
  const asked = call.arguments
    .map(({ value }) => value)
    .join("\n")
    .slice(0, MAX_ASKED);
  return (text, { key, name }) =>
    scanPlainViews(text, (plain) => {
      const found = new Matches();
      if (isKeyFile) for (const line of keyLinesIn(plain)) found.addGenericSecret(PRIVATE_KEY, line.start, line.text);
      if (share) findPrintedValues(plain, { key, name, share, asked }, found);
      return found.toScan(plain);
    });
}
