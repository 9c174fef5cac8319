import { loadConfig } from "../config/load.js";
import type { RemoteServerConfig } from "../config/servers.js";
import { didYouMean } from "../config/suggest.js";
import { openBrowser } from "../servers/remote/oauth/browser.js";
import { describeOAuthError } from "../servers/remote/oauth/grant.js";
import { signIn } from "../servers/remote/oauth/sign-in.js";
import { printable } from "../util/printable.js";
import { applyClientEnv } from "./client-env.js";
import { assertMayReachServers, findConfig } from "./locate.js";

interface LoginOptions {
  readonly config?: string;
  readonly scope?: string;
}

export async function login(name: string, options: LoginOptions): Promise<void> {
  assertMayReachServers(options);
  const file = findConfig(options);
  applyClientEnv(file);
  const server = findRemoteServer(name, file);
  try {
    await signIn(server, { extraScope: options.scope, visit });
  } catch (error) {
    throw new Error(printable(`Cannot sign in to "${name}": ${describeOAuthError(error)}`));
  }
  console.log(printable(`Signed in to "${name}".`));
}

function findRemoteServer(name: string, configFile: string): RemoteServerConfig {
  const { servers } = loadConfig(configFile);
  const server = servers.find((candidate) => candidate.name === name);
  if (server === undefined) {
    const names = servers.map((candidate) => candidate.name);
    throw new Error(`${configFile} has no server named "${name}".${didYouMean(name, names)}`);
  }
  if (!("url" in server)) {
    throw new Error(`Server "${name}" runs on this machine. Only a server with a url has a login.`);
  }
  return server;
}

function visit(url: URL): void {
  console.log(`Opening this page in your browser. If nothing happens, open it yourself:\n\n${url.href}\n`);
  openBrowser(url);
}
