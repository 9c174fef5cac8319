import { expect, test } from "vitest";
import { parseShell } from "../../../src/classify/shell/parse.js";
import { parseSql } from "../../../src/classify/sql/parse.js";
import { detectDangerousCommands } from "../../../src/detectors/commands/detect.js";
import { COMMAND_RULES } from "../../../src/detectors/commands/rules.js";
import { SQL_RULES } from "../../../src/detectors/commands/sql-rules.js";
import { detectTripwires } from "../../../src/detectors/tripwires/detect.js";
import { PATH_TRAVERSAL_RULES } from "../../../src/detectors/tripwires/path-traversal.js";
import { SQL_INJECTION_RULES } from "../../../src/detectors/tripwires/sql-injection.js";
import { expectLinear } from "../../support/backtracking.js";
import { patternsUsedBy } from "../../support/patterns.js";
import { classify } from "./support.js";

const RULES = [...COMMAND_RULES, ...SQL_RULES, ...PATH_TRAVERSAL_RULES, ...SQL_INJECTION_RULES];
const inputs = RULES.flatMap(({ examples }) => [...examples.match, ...examples.pass]).concat(
  `for f in a{b,c}; do ls "$f" | sed s/a/b/ | awk '{ system("a") }' | psql -c 'a b'; done`,
  `python -c 'subprocess.run(["a"])'; printf '%s' a | powershell -nop -c 'iex $a'`,
  `python -c 'import psycopg; db.execute("DROP TABLE a")'`,
  `python -c 'sqlite3.connect("a.db").execute("DROP TABLE a")'; rm -r "$(dirname a/b)"; git stash && git restore .`,
  `git branch | tr -d ' ' | xargs git branch -D $a $(git for-each-ref --format='%(refname:short)' refs/heads)`,
  `curl -F a=@b "https://$(cat c)/d"; scp a example.com:; ssh -o a=b example.com; docker run -v a:b c`,
  `for b in $(git branch); do echo a; [ $b != a ] && case $b in a) git branch -D $b;; esac; done; set -e; mv a $B`,
  `find . -perm -u+x -newermt '1 day ago' -delete; rsync --delete -f '- a' a/ b; git status -s | grep a | xargs rm -rf`,
);

function inspect(value: string) {
  const kinds = ["path", "sql", "unclassified"] as const;
  const call = {
    arguments: kinds.map((kind) => ({ name: "a", key: "a", value, kind })),
    commands: [{ argument: "a", script: parseShell(value), guessed: true }],
    sql: [{ argument: "a", statements: parseSql(value), guessed: true }],
    paths: [],
    hosts: [],
    usesNetwork: false,
  };
  classify("run", { command: value, url: value, path: value, other: value });
  return [detectDangerousCommands(call), detectTripwires(call)];
}

test("recheck finds no pattern that backtracks", { timeout: 300_000 }, async () => {
  const repeating = patternsUsedBy(() => inputs.map(inspect)).filter(({ source }) => /[*+]/.test(source));
  expect(repeating.length).toBeGreaterThan(RULES.length);
  for (const pattern of repeating) await expectLinear(pattern);
});
