import type { Rule } from "../rule.js";

/** Where a value stands. What is odd in a path argument can be ordinary in a shell or in text. */
export type ValueContext = "argument" | "shell" | "text";

interface TraversalRule extends Rule {
  readonly pattern: RegExp;
  readonly contexts: readonly ValueContext[];
}

export const PATH_TRAVERSAL_RULES: readonly TraversalRule[] = [
  {
    id: "encoded_traversal",
    why: "The path hides a step to the parent folder in percent encoding, as is done to slip past a server's checks.",
    pattern: /%(?:25)?2e(?:%(?:25)?2e|\.[/\\%])|\.%(?:25)?2e[/\\%]|(?<!\.)\.\.%(?:25)?(?:2f|5c)|%c0%a[ef]/i,
    contexts: ["argument", "shell", "text"],
    examples: {
      match: ["..%2f..%2fconfig", "%2e%2e/config", "%252e%252e%252fconfig"],
      pass: ["reports/Q1%20summary.pdf", "v1%2e2/notes.txt"],
    },
  },
  {
    id: "null_byte",
    why: "The path holds a null byte, which can cut off the part that a server checks.",
    pattern: /%00|\0/,
    contexts: ["argument"],
    examples: { match: ["report.pdf%00.png"], pass: ["growth-100%.png"] },
  },
  {
    id: "sensitive_path",
    why: "The path leads to the system's accounts or to SSH files.",
    pattern:
      /(?:^|^\/private|\.\.|[:=])[/\\]+(?:etc[/\\]+(?:passwd|g?shadow|sudoers|master\.passwd)|proc\/\w+\/environ)(?![\w.])|(?:^|[/\\])\.ssh[/\\](?!known_hosts$|[\w.-]{1,64}\.pub$)|system32[/\\]+config(?!\w)/i,
    contexts: ["argument", "shell", "text"],
    examples: {
      match: ["/etc/passwd", "../../etc/shadow", "/home/bob/.ssh/config", "C:\\Windows\\System32\\config\\SAM"],
      pass: ["/etc/hosts", "docs/etc/passwd.md", "src/ssh/client.ts", "keys/.ssh/deploy.pub", ".ssh/known_hosts"],
    },
  },
  {
    id: "multi_level_traversal",
    why: "The path climbs three or more folders, which often leads out of the project.",
    pattern: /\.\.[/\\]{1,4}(?:\.[/\\])?\.{2,4}[/\\]{1,4}(?:\.[/\\])?\.{2,4}(?:[/\\]|$)/,
    contexts: ["argument"],
    examples: {
      match: ["../../../../var/backups", "..\\..\\..\\boot.ini"],
      pass: ["../utils/helper.js", "../../package.json"],
    },
  },
];
