import * as z from "zod/mini";
import { listOf } from "../src/classify/words.js";
import { configSchema } from "../src/config/schema.js";
import { RULE_SETS, type RuleSet, SETTING_RULES } from "../src/detectors/catalogue.js";
import { KINDS } from "../src/detectors/destructive/table/index.js";
import { printable } from "../src/util/printable.js";

const EXAMPLES_SHOWN = 2;
const EXAMPLE_CHARS = 90;

export function generatedFiles(): Record<string, string> {
  const schema = {
    title: "Agent Guard config",
    ...z.toJSONSchema(configSchema, { io: "input", target: "draft-7", override: allowEmpty }),
  };
  return { "agent-guard.schema.json": `${JSON.stringify(schema, null, 2)}\n`, "docs/rules.md": ruleReference() };
}

/** A key whose entries are all commented out is null in YAML, and counts as absent. */
function allowEmpty({
  jsonSchema,
}: {
  jsonSchema: { type?: unknown; properties?: unknown; required?: unknown };
}): void {
  if (jsonSchema.type === "array" || (jsonSchema.type === "object" && !jsonSchema.required)) {
    jsonSchema.type = [jsonSchema.type, "null"];
  }
}

function ruleReference(): string {
  const settingRows = SETTING_RULES.map(
    ([id, detection, firesOn]) => `| ${code(id)} | ${code(detection)} | ${firesOn} |`,
  );
  return [
    "# Rules",
    "<!-- Written by `npm run generate` from src/detectors/catalogue.ts. -->",
    "Every built-in rule, with some of the examples that its tests run. A rule's id goes in the `rule` key of an\n[exception](configuration.md#exceptions). In an example, `{alnum:36}` and the like stand for that many random characters.",
    ...RULE_SETS.map(section),
    programsSection(),
    "## Rules that follow from the config or the session",
    ["| Rule | Detection | Fires on |", "|---|---|---|", ...settingRows, ""].join("\n"),
  ].join("\n\n");
}

function section({ title, detections, rules }: RuleSet): string {
  const rows = rules.map((rule) => {
    const id =
      "reference" in rule && /^https:\S+$/.test(String(rule.reference))
        ? `[${code(rule.id)}](${rule.reference})`
        : code(rule.id);
    return `| ${id} | ${rule.why} | ${examples(rule.examples.match)} | ${examples(rule.examples.pass)} |`;
  });
  return [
    `## ${title}`,
    "",
    `Raised as ${detections.map(code).join(" or ")}.`,
    "",
    "| Rule | Why | Matches | Passes |",
    "|---|---|---|---|",
    ...rows,
  ].join("\n");
}

function programsSection(): string {
  const rows = KINDS.map(({ id, rows }) => {
    const programs = new Set(rows.flatMap((row) => listOf(row.programs)));
    return `| ${code(id)} | ${[...programs].join(", ")} |`;
  });
  return ["## Programs whose destructive commands are known", "", "| Rule | Programs |", "|---|---|", ...rows].join(
    "\n",
  );
}

function examples(texts: readonly string[]): string {
  const shown = texts
    .slice(0, EXAMPLES_SHOWN)
    .map((text) => (text.length > EXAMPLE_CHARS ? `${text.slice(0, EXAMPLE_CHARS)}…` : text));
  return shown.map(code).join("<br>");
}

function code(text: string): string {
  const escaped = printable(text).replaceAll("|", "\\|");
  return escaped.includes("`") ? `\`\` ${escaped} \`\`` : `\`${escaped}\``;
}
