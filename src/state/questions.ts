import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../util/errors.js";
import { readState, stateFilesIn, statePath, writeState } from "./folder.js";

const POLL_MS = 100;

export const ANSWERS = ["once", "run", "deny"] as const;

export type Answer = (typeof ANSWERS)[number];

export interface PendingQuestion {
  readonly id: string;
  readonly lines: readonly string[];
  /** Milliseconds since the epoch. */
  readonly expires: number;
}

/** Leaves a question for `agent-guard approve`, and waits. Rejects when `signal` aborts; a later answer is void. */
export async function askInTerminal(lines: readonly string[], expires: number, signal: AbortSignal): Promise<Answer> {
  const id = randomBytes(4).toString("hex");
  writeState(questionFile(id), { id, lines, expires } satisfies PendingQuestion);
  try {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const answer = readState<Answer>(answerFile(id));
      if (answer !== undefined && Date.now() < expires) return answer;
    }
  } finally {
    withdraw(id);
  }
}

/** Oldest first. Clears away those that a killed proxy left behind. */
export function pendingQuestions(): PendingQuestion[] {
  const questions = stateFilesIn("questions").flatMap((file) => {
    const question = attempt(() => readState<PendingQuestion>(file));
    if (typeof question?.id === "string" && Array.isArray(question.lines)) return question;
    // No guard waits for a question that it did not write whole.
    rmSync(file, { force: true });
    return [];
  });
  for (const { id, expires } of questions) if (expires <= Date.now()) withdraw(id);
  return questions.filter(isOpen).sort((a, b) => a.expires - b.expires);
}

/** False if it came too late. */
export function answerQuestion(question: PendingQuestion, answer: Answer): boolean {
  if (!isOpen(question)) return false;
  writeState(answerFile(question.id), answer);
  return true;
}

function isOpen({ id, expires }: PendingQuestion): boolean {
  return Date.now() < expires && existsSync(questionFile(id)) && !existsSync(answerFile(id));
}

function withdraw(id: string): void {
  rmSync(questionFile(id), { force: true });
  rmSync(answerFile(id), { force: true });
}

function questionFile(id: string): string {
  return statePath("questions", `${id}.json`);
}

function answerFile(id: string): string {
  return statePath("questions", `${id}.answer`);
}
