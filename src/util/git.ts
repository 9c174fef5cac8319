import { dirname } from "node:path";

const SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.untrackedCache=false"];
const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone would fetch a missing object, with a program of its own choosing.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  LC_ALL: "C",
};

/** The options with which git runs nothing that a repository configures, as long as it reads no file of the work tree. */
export const INERT_GIT = ["--no-pager", ...SETTINGS.flatMap((setting) => ["-c", setting])];

/** Windows looks for a program in the working folder first, so that must not be the repository. */
export function gitSpawnOptions(): { cwd: string; env: NodeJS.ProcessEnv; windowsHide: true } {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
  const env = { ...Object.fromEntries(inherited), ...ENVIRONMENT };
  return { cwd: dirname(process.execPath), env, windowsHide: true };
}
