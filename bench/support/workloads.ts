import { readFileSync } from "node:fs";
import { inProject, type Scratch } from "./scratch.js";
import { base64Noise, cjkNoise, noise, type RealText } from "./texts.js";

export interface Workload {
  readonly title: string;
  /** The call to time, at `scale` times its usual size. */
  call(scale: number): readonly [tool: string, args: object];
  config?(scale: number): object;
  /** A call to make once, before the timed ones. */
  prepare?(scale: number): readonly [tool: string, args: object];
}

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

export function policyOf(count: number): object {
  const third = Math.round(count / 3);
  return {
    paths: { deny: times(third, (index) => (index % 2 ? `*.ext${index}` : `/srv/project${index}/**`)) },
    commands: { deny: times(third, (index) => `^tool${index} (destroy|purge)`) },
    hosts: { deny: times(third, (index) => `*.host${index}.test`) },
  };
}

export function workloads(scratch: Scratch, text: RealText): Workload[] {
  const read = (name: string, result: object): [string, object] => [
    "read",
    { path: scratch.write(name, JSON.stringify(result)) },
  ];
  const readText = (content: string, name = "result.json"): [string, object] =>
    read(name, { content: [{ type: "text", text: content }] });
  const bundle = readFileSync(inProject("node_modules/playwright-core/lib/utilsBundle.js"), "utf8").replace(
    /\s+/g,
    " ",
  );
  const tainted = (count: number): Workload => ({
    title: `1 KB post, ${count.toLocaleString("en")} tainted values`,
    config: (scale) => ({ limits: { max_taint_entries: 2 * count * scale } }),
    prepare: (scale) =>
      readText(
        times(count * scale, (index) => `ACCOUNT_${index}=acct-${noise(6, index).toString("hex")}7`).join("\n"),
        ".env",
      ),
    call: () => [
      "post",
      { text: times(20, (index) => `Build ${index} passed, and the release notes are ready.`).join(" ") },
    ],
  });
  return [
    {
      title: "Shell line of 3 commands",
      call: (scale) => [
        "run",
        {
          command: times(scale, (index) => `cd packages/app${index} && npm test -- --run 2>&1 | tail -n 20`).join("\n"),
        },
      ],
    },
    {
      title: "SQL query with a join",
      call: (scale) => [
        "query",
        {
          sql: times(
            scale,
            (index) =>
              `SELECT c.name, SUM(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id WHERE o.year = ${2000 + index} GROUP BY c.name;`,
          ).join("\n"),
        },
      ],
    },
    {
      title: "File write, 16 KB",
      call: (scale) => ["write_file", { path: `${scratch.folder}/src/new.ts`, content: text.take(16_000 * scale) }],
    },
    tainted(10),
    tainted(10_000),
    {
      title: "Shell line, 500 policy patterns",
      config: (scale) => ({ policy: policyOf(500 * scale) }),
      call: () => ["run", { command: "curl -s https://example.com/data.json -o build/data.json" }],
    },
    {
      title: "Result: 1 MB on one line of code",
      call: (scale) => readText(bundle.repeat(Math.ceil((1e6 * scale) / bundle.length)).slice(0, 1e6 * scale)),
    },
    { title: "Result: 2 MB of base64", call: (scale) => readText(base64Noise(2e6 * scale)) },
    { title: "Result: 1 MB of CJK", call: (scale) => readText(cjkNoise(1e6 * scale)) },
    {
      title: "Heredoc of 200 KB",
      call: (scale) => [
        "run",
        { command: `cat > notes.txt <<'END_OF_NOTES'\n${text.take(200_000 * scale)}\nEND_OF_NOTES` },
      ],
    },
    {
      title: "Result: 100,000 small strings",
      call: (scale) =>
        read("result.json", {
          content: [],
          structuredContent: { rows: times(50_000 * scale, (index) => ({ name: `item ${index}`, state: "open" })) },
        }),
    },
  ];
}
