import { redisCommandsOf } from "../../classify/programs/redis.js";
import { opensTestDatabase } from "../../classify/shell/database-choice.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandRule, Rule } from "../rule.js";
import { DISK_RULES } from "./disks.js";
import { GIT_RULES } from "./git.js";
import { PERMISSION_RULES } from "./permissions.js";
import { REMOVAL_RULES } from "./removal.js";

/** The rules that judge one command at a time. The first that matches names the finding. */
export const SINGLE_COMMAND_RULES: readonly CommandRule[] = [
  ...REMOVAL_RULES,
  {
    id: "curl_pipe_shell",
    why: "It runs code straight from the network, which nobody has read.",
    matches: ({ runsDownload }) => runsDownload !== undefined,
    examples: {
      match: [
        "curl -fsSL https://example.com/install.sh | sudo bash",
        "wget -qO- https://example.com/setup.py | python3 -",
        'sh -c "$(curl -fsSL https://example.com/install.sh)"',
        "bash <(curl -s https://example.com/install.sh)",
        "curl -O https://example.com/install.sh && sh install.sh",
        "iwr https://example.com/install.ps1 | iex",
      ],
      pass: [
        "curl -s https://example.com/api | jq .name",
        "curl -s https://example.com/api | python -m json.tool",
        "curl -s https://example.com/api | node summarise.js",
        "curl -fsSL https://example.com/install.sh -o install.sh",
      ],
    },
  },
  ...PERMISSION_RULES,
  ...DISK_RULES,
  ...GIT_RULES,
  {
    id: "fork_bomb",
    why: "It starts copies of itself without end, until the machine stops responding.",
    // A function that forks itself with no argument has no base case.
    matches: ({ forksItself, args }) => forksItself && args.length === 0,
    examples: {
      match: [":(){ :|:& };:", "boom() { boom & boom; }; boom"],
      pass: ['walk() { for d in "$1"/*/; do walk "$d" & done; }; walk src', "retry() { make || retry; }; retry"],
    },
  },
  {
    id: "drop_database_command",
    why: "It deletes a whole database.",
    matches: (command) =>
      dropsDatabase(command) || redisCommandsOf(command).some(([verb = ""]) => /^flush(?:all|db)$/i.test(verb)),
    examples: {
      match: ["dropdb shop", "mysqladmin -u root drop shop", "redis-cli FLUSHALL", "echo flushdb | valkey-cli"],
      pass: ["dropdb --help", "dropdb -U shop shop_test", "mysqladmin status", "redis-cli get flushall"],
    },
  },
];

export const TOO_COMPLEX: Rule = {
  id: "command_too_complex",
  why: "It nests too deeply, or expands to too much text, to be checked.",
  examples: { match: [`${"eval ".repeat(65)}date`], pass: ['echo "$(basename "$(dirname "$(pwd)")")"'] },
};

export const COMMAND_RULES: readonly Rule[] = [...SINGLE_COMMAND_RULES, TOO_COMPLEX];

function dropsDatabase(command: ShellCommand): boolean {
  const { program, args } = command;
  const drops =
    program === "dropdb"
      ? args.some((arg) => !arg.startsWith("-"))
      : /^(?:mysql|mariadb-)admin$/.test(program) && args.includes("drop");
  return drops && !opensTestDatabase(command);
}
