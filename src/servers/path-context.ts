import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { PathContext } from "../classify/types.js";
import { expandTilde } from "../config/paths.js";
import type { ServerConfig } from "../config/servers.js";
import { attempt } from "../util/errors.js";
import { isFolder } from "../util/files.js";
import { isObject } from "../util/json-value.js";
import { planLaunch } from "./launch.js";

/** A server that is started through one of these, or is a bridge to an address, sees other files than ours. */
const LEAVES_MACHINE =
  /(?:^|[\\/ ])(?:docker|podman|nerdctl|kubectl|ssh|wsl|chroot|bwrap|vagrant)(?:\.exe)?(?: |$)|^https?:|^--host\b|ssh-mcp|mcp-ssh/i;
const NAMED_ELSEWHERE = /ssh|remote|docker|container|sandbox/i;

/** Where a server might look for a relative path, the likeliest first: its roots, its folder arguments, its folder. */
export function pathContextOf(server: ServerConfig, configFile: string, roots: readonly unknown[]): PathContext {
  const rootFolders = roots.flatMap(
    (root) => attempt(() => (isObject(root) ? fileURLToPath(String(root.uri)) : undefined)) ?? [],
  );
  const launch = "command" in server ? attempt(() => planLaunch(server, configFile)) : undefined;
  const cwd = launch?.cwd ?? process.cwd();
  const home = launch?.env.HOME ?? homedir();
  const folderArguments = (launch?.args ?? [])
    .map((word) => resolve(cwd, expandTilde(word.replace(/^--?[\w-]+=/, ""), home)))
    .filter(isFolder);
  const isLocal =
    "command" in server &&
    !server.command.some((word) => LEAVES_MACHINE.test(word)) &&
    !NAMED_ELSEWHERE.test(server.name);
  return {
    home,
    bases: [...new Set([...rootFolders, ...folderArguments, cwd])],
    local: isLocal ? "likely" : undefined,
  };
}
