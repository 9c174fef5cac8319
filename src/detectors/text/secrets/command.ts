import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
import { addJudged, judgeValue } from "./judge.js";
import { readValue } from "./value.js";

export const COMMAND_PASSWORD: Rule & KeywordRule = {
  id: "command_password",
  why: "A command is given a random-looking password.",
  examples: {
    match: [
      "curl -u deploy:{alnum:24} https://example.com",
      "mysql -u app -p{alnum:24} shop",
      "sshpass -p '{alnum:24}' ssh example.com",
      "CREATE USER app IDENTIFIED BY '{alnum:24}'",
    ],
    pass: ["curl -u user:$PASSWORD", "docker run -u 1000:1000 app", "mysql -u app -p shop_2031"],
  },
  keywords: ["curl ", "mysql", "mariadb", "sshpass", "identified "],
  inspect: inspectCommand,
};

/** From the end of a keyword to the start of a password that no label announces. */
const LEAD = new RegExp(
  [
    String.raw`(?<=curl )(?:[^\n|;]{0,300}? )?(?:-u ?|--user[ =])(?:\\?["'])?[\w.@+-]{1,64}:`,
    String.raw`(?<=mysql|mariadb)(?:dump|admin)? (?:[^\n|;]{0,200}? )?-p(?! )`,
    "(?<=sshpass) -p ?",
    String.raw`(?<=IDENTIFIED |identified )(?:(?:WITH|with) \w{1,40} )?(?:BY|by) (?=\\?["'])`,
  ].join("|"),
  "y",
);

function inspectCommand(text: string, { end }: Span, found: Matches): number {
  const start = endOf(LEAD, text, end);
  const value = start === -1 ? undefined : readValue(text, start, false);
  if (value === undefined) return end;
  const sensitivity = judgeValue(value.text, "password", value.isQuoted ? "quoted" : "bare");
  addJudged(sensitivity, COMMAND_PASSWORD, value.start, value.text, found);
  return start;
}
