import { createInterface } from "node:readline";
import { parseConfig } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { isApproved, looseningLines, setApproved } from "../guard/layers/approval.js";
import { findProjectFile, readLayerFile } from "../guard/layers/files.js";
import { paint } from "../report/screen.js";
import { type Pin, type Pins, pinDifference, readAllPins, readPins, writePins } from "../state/pins.js";
import { type Answer, answerQuestion, type PendingQuestion, pendingQuestions } from "../state/questions.js";
import { printable } from "../util/printable.js";
import { fullToolName } from "../util/tool-name.js";
import { say } from "./stderr.js";

interface ApproveOptions {
  readonly list?: boolean;
  readonly answer?: Answer;
}

/** Something that waits for the user. */
interface Waiting {
  readonly id: string;
  readonly lines: readonly string[];
  readonly prompt: string;
  /** Says what came of it. Throws if the answer came too late. */
  settle(answer: Answer): string;
}

const PROJECT_ID = "project";

const TYPED_ANSWERS: readonly [RegExp, Answer][] = [
  [/^(?:o|once|y|yes)$/i, "once"],
  [/^(?:r|run)$/i, "run"],
  [/^(?:d|deny|n|no)$/i, "deny"],
];

export async function approve(id: string | undefined, options: ApproveOptions): Promise<number> {
  const everything = [
    ...pendingQuestions().map(waitingQuestion),
    ...readAllPins(say).flatMap(waitingTools),
    ...waitingProject(id === PROJECT_ID),
  ];
  const waiting = everything.filter((item) => id === undefined || item.id === id);
  if (waiting.length === 0 && id === PROJECT_ID) {
    const path = findProjectFile(process.cwd());
    if (path === undefined) throw new Error(`There is no .agent-guard.yaml at or above ${process.cwd()}.`);
    // A CI job that approves must go on working when the last loosening line is taken out.
    console.log(printable(`${path} only tightens, so it applies without approval.`));
    return 0;
  }
  if (waiting.length === 0) {
    console.log(
      id === undefined ? "Nothing is waiting." : printable(`Nothing is waiting under "${id}". It may have timed out.`),
    );
    return id === undefined ? 0 : 1;
  }

  const input = options.list || options.answer ? undefined : createInterface({ input: process.stdin });
  const typedLines = input?.[Symbol.asyncIterator]();
  let exitCode = 0;
  for (const item of waiting) {
    console.log(`${paint("bold", printable(`[${item.id}]`))} ${item.lines.map(printable).join("\n")}`);
    if (typedLines) process.stdout.write(`${item.prompt} `);
    const typed = String((await typedLines?.next())?.value).trim();
    // A yes that was meant for a waiting call must not also trust whatever repository the terminal is in.
    const given = item.id === PROJECT_ID && id === undefined ? undefined : options.answer;
    const answer = given ?? TYPED_ANSWERS.find(([pattern]) => pattern.test(typed))?.[1];
    try {
      console.log(options.list ? "" : `${answer ? item.settle(answer) : "Left waiting."}\n`);
    } catch (error) {
      console.log(`${(error as Error).message}\n`);
      exitCode = 1;
    }
  }
  input?.close();
  return exitCode;
}

function waitingQuestion(question: PendingQuestion): Waiting {
  return {
    id: question.id,
    lines: question.lines,
    prompt: "Allow [o]nce, for this [r]un, or [d]eny?",
    settle(answer) {
      if (!answerQuestion(question, answer)) throw new Error("Too late: the question is no longer open.");
      return { once: "Allowed once.", run: "Allowed for this run.", deny: "Denied." }[answer];
    },
  };
}

function waitingTools({ config, server, accepted, held }: Pins): Waiting[] {
  return [...held].map(([tool, shown]) => ({
    id: fullToolName(server, tool),
    lines: [
      `This tool has changed, and is hidden until you accept it (${config}):`,
      ...pinDifference(accepted.get(tool) ?? [], shown).map((line) => `  ${line}`),
    ],
    prompt: "Accept the change? [y]es or [n]o",
    settle: (answer) => (answer === "deny" ? "It stays hidden." : accept(config, server, tool, shown)),
  }));
}

/** The project of the working folder. Asked for by name, it is shown even if it is approved, so that a no can undo that. */
function waitingProject(isNamed: boolean): Waiting[] {
  const path = findProjectFile(process.cwd());
  if (path === undefined) return [];
  let config: Config;
  try {
    config = parseConfig(readLayerFile({ layer: "project", path }), path, "project");
  } catch (error) {
    if (isNamed) throw error;
    say(`the project's policy has mistakes, which agent-guard check lists: ${path}`);
    return [];
  }
  const lines = looseningLines(config);
  if (lines.length === 0 || (!isNamed && isApproved(config))) return [];
  const settle = (answer: Answer): string => {
    setApproved(config, answer !== "deny");
    return answer === "deny" ? "The file only tightens." : "Approved, until the file changes.";
  };
  return [
    {
      id: PROJECT_ID,
      lines: [
        `These lines of ${path} let through what the guard would stop or mask:`,
        ...lines.map((line) => `  ${line}`),
      ],
      prompt: "Apply them in this project? [y]es or [n]o",
      settle,
    },
  ];
}

/** Pins what was shown. If the tool has changed again meanwhile, that is a new change. */
function accept(config: string, server: string, tool: string, shown: Pin): string {
  const pins = readPins(config, server, say);
  pins.accepted.set(tool, shown);
  pins.held.delete(tool);
  writePins(pins);
  return "Accepted.";
}
