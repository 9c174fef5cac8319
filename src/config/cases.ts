import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { DETECTIONS } from "../detectors/finding.js";
import { ACTIONS } from "./actions.js";
import { count, list, oneOf, orEmpty, text } from "./fields.js";
import { explainIssue } from "./issues.js";
import { errorFor, readWellFormed } from "./load.js";
import { decodeText } from "./text.js";

const MAX_TIMES = 10_000;

const step = {
  tool: text.check(z.regex(/.__./, "must be a full name, such as mail__send or claude-code__Bash")),
  arguments: z._default(orEmpty(z.record(z.string(), z.unknown()), {}), {}),
  result: z.optional(z.unknown()),
};

const caseSchema = z.strictObject({
  name: z.optional(text),
  earlier: list(z.strictObject({ ...step, times: z._default(count.check(z.lte(MAX_TIMES)), 1) })),
  ...step,
  expect: oneOf(ACTIONS),
  detection: z.optional(oneOf(DETECTIONS)),
});

const casesSchema = z.strictObject({ cases: z.array(caseSchema).check(z.minLength(1)) });

export type Case = z.output<typeof caseSchema> & { readonly line: number };

/** A call, and what its tool answers. */
export type Step = Pick<Case, keyof typeof step>;

/** Reads the file of `check --cases`. Throws an error that is ready to print, with one line for each mistake. */
export function loadCases(file: string): Case[] {
  if (!existsSync(file)) throw new Error(`There is no file of cases at ${resolve(file)}.`);
  const document = readWellFormed(decodeText(readFileSync(file), file), file);
  const { data, error } = casesSchema.safeParse(document.value(), { reportInput: true });
  if (error)
    throw errorFor(
      error.issues.flatMap((issue) => explainIssue(issue, casesSchema)),
      document,
      file,
    );
  return data.cases.map((one, index) => ({ ...one, line: document.lineOf(["cases", index]) }));
}
