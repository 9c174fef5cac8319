import { findOption, parseOptions } from "../../../classify/shell/options.js";
import type { Invocation, LossKind } from "../row.js";

export const SCHEDULES: LossKind = {
  id: "crontab_wipe",
  why: "It deletes all of a user's scheduled jobs, of which cron keeps no copy.",
  isLocal: true,
  rows: [
    {
      programs: "crontab",
      destroys: dropsJobs,
      match: ["sudo crontab -u www -r", "crontab /dev/null", ": | crontab -", "echo '0 3 * * * backup' | crontab"],
      pass: ["crontab -l", "crontab jobs.txt", "cat jobs.txt | crontab -", "(crontab -l; echo '@daily a') | crontab -"],
    },
  ],
};

const keepsJobs = (script: string): boolean =>
  /\bcrontab (?:-u \S+ )?-l\b|\bcat (?!\/dev\/null)[\w./~$"']/.test(script);

/** Its input replaces the whole table, so that has to come from the table or from a file. */
function dropsJobs({ args, redirects, script }: Invocation): boolean {
  const { options, operands } = parseOptions(args, ["-u"]);
  if (findOption(options, "-r")) return true;
  const file = operands.find((word) => word !== "-") ?? redirects.find(({ writes }) => !writes)?.path;
  if (file !== undefined) return file === "/dev/null";
  return options.every(({ name }) => name === "-u") && !script.satisfies(keepsJobs);
}
