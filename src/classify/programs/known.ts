import { setOf } from "../words.js";
import { fileProgram } from "./files.js";
import { networkProgram } from "./network.js";

const OTHER_PROGRAMS = setOf(`sudo doas su env nohup xargs eval exec timeout sh bash zsh dash cmd powershell pwsh python
  python3 node perl ruby php find git tar dd mkfs wipefs fdisk parted diskutil format rd docker npx sqlite3 systemctl
  terraform agent-guard`);
/** Program names that are also everyday words, and begin a sentence more often than a command. */
const EVERYDAY_WORDS = setOf(`read set type help date exit true false history local file test more most less open source
  join split sort code patch copy move install host links mail go which expand cut paste column export age rage`);

/** True for a program whose name, at the start of some text, suggests a command. */
export function isKnownProgram(name: string): boolean {
  if (EVERYDAY_WORDS.has(name)) return false;
  const family = name.replace(/\.\w+$/, "").replace(/^\w+-\w+$/, (cmdlet) => cmdlet.toLowerCase());
  return OTHER_PROGRAMS.has(family) || fileProgram(family) !== undefined || networkProgram(family) !== undefined;
}
