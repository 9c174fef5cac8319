import { urlsInCode } from "../programs/code.js";
import { fileProgram } from "../programs/files.js";
import { readGitCommand } from "../programs/git.js";
import { type NetworkProgram, networkProgram, withStandardOptions } from "../programs/network.js";
import { type Host, hostsOf, isNetworkUrl, parseScpAddress } from "../url.js";
import { setOf } from "../words.js";
import { findOption, type Option, type ParsedOptions, parseOptions } from "./options.js";
import type { ShellCommand } from "./types.js";

const UNKNOWN: Host = { host: "?", known: false };
const GIT_TRANSFERS = setOf("clone fetch pull push ls-remote submodule subtree send-email");
const SOCKET = /^(?:\/dev\/(?:tcp|udp)\/|(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:(?!\/))([^/,]+)/i;
const SSH_ROUTING = /^(hostname|proxyjump|proxycommand)[= ]+(.*)/is;

/** The hosts that a command names, or undefined if it stays off the network. */
export function networkOf(command: ShellCommand): Host[] | undefined {
  const { program, args, redirects, operandsFrom } = command;
  const sockets = redirects.flatMap(({ path }) => (path.startsWith("/dev/") ? socketHosts(path) : []));
  const hosts = hostsOfProgram(command);
  // In `xargs curl URL`, the input adds unknown addresses, unless it only replaces a marker such as `{}`.
  const gainsAddresses = operandsFrom && networkProgram(program)?.addresses === "all" && !args.join().includes("{}");
  if (gainsAddresses && hosts?.every(({ known }) => known)) hosts.push(UNKNOWN);
  return sockets.length > 0 ? sockets.concat(hosts ?? []) : hosts;
}

function hostsOfProgram(command: ShellCommand): Host[] | undefined {
  const { program: name, args } = command;
  if (name === "git") return gitHosts(args);
  if (name === "socat") return args.flatMap(socketHosts);
  const program = networkProgram(name);
  if (program !== undefined) return listedHosts(program, args);
  if (fileProgram(name) !== undefined && !name.endsWith("open")) return undefined;

  const inCode = urlsInCode(command);
  const hosts = urlHosts(args.concat(inCode ?? []));
  return hosts.length > 0 || inCode !== undefined ? hosts : undefined;
}

function listedHosts(program: NetworkProgram, args: readonly string[]): Host[] | undefined {
  if (/^(?:--version|--help(?: \w+)?|-V|-h)$/.test(args.slice(0, 3).join(" "))) return undefined;
  const words = withStandardOptions(args, program);
  const unattached = words.map((word) => (program.attached.has(word.slice(0, 2)) ? word.slice(0, 2) : word));
  const line = parseOptions(unattached, (name) => program.valued.has(name));
  const hosts = addressedHosts(program, line, args).concat(
    line.options.flatMap((option) => optionHosts(program, option)),
  );
  if (hosts.length > 0) return hosts;
  if (program.subcommands) return program.subcommands.has(line.operands[0] ?? "") ? [] : undefined;
  if (program.addresses !== "all") return [];
  // With no address at all, curl is told where to go by its input.
  return line.operands.some((word) => /^file:/i.test(word)) ? undefined : [UNKNOWN];
}

function addressedHosts(program: NetworkProgram, { operands }: ParsedOptions, args: readonly string[]): Host[] {
  const words = operands.filter((word) => word !== "-" && !/^file:/i.test(word));
  switch (program.addresses) {
    case "all":
      // A small number is the value of an option that the table lacks.
      return words.filter((word) => !/^[1-9]\d{0,4}$/.test(word)).flatMap(hostsOf);
    case "first": {
      // HTTPie takes a method first, and `:3000` for this machine; `nc -l 8080` names only a port.
      const address = words.find((word) => !/^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|\d{1,5})$/.test(word));
      return address === undefined ? [] : hostsOf(address.replace(/^:(?!:)/, "localhost:"));
    }
    case "dotted":
      return words.filter((word) => /^(?!\+).*[.$`]/.test(word)).flatMap(hostsOf);
    case "remote":
      return words.flatMap(remoteHosts);
    case "urls":
      return urlHosts(args);
  }
}

function optionHosts(program: NetworkProgram, { name, value = "" }: Option): Host[] {
  if (program.indirect.has(name)) return [UNKNOWN];
  // These take `host:port:` and then where to go instead.
  const target = name === "--resolve" || name === "--connect-to" ? value.replace(/^[^:]*:[^:]*:/, "") : value;
  if (program.via.has(name)) return /^(?:\/|$)/.test(target) ? [] : target.split(",").flatMap(hostsOf);
  const [, setting, route = ""] = (name === "-o" && SSH_ROUTING.exec(value)) || [];
  if (setting === undefined) return [];
  return setting.toLowerCase() === "proxycommand" ? [UNKNOWN] : route.split(",").flatMap(hostsOf);
}

function gitHosts(args: readonly string[]): Host[] | undefined {
  const { subcommand, operands, options } = readGitCommand(args);
  // A remote is judged when it is added, since a later `git push origin` names no host.
  const addsRemote = subcommand === "remote" && /^(?:add|set-url)$/.test(operands[0] ?? "");
  if (addsRemote) return repositoryHosts(operands[2] ?? "");
  if (subcommand === "config" && /^remote\..*url$/.test(operands[0] ?? "")) return repositoryHosts(operands[1] ?? "");
  const archive = subcommand === "archive" ? findOption(options, "--remote")?.value : undefined;
  if (archive !== undefined) return repositoryHosts(archive);
  if (!GIT_TRANSFERS.has(subcommand)) return undefined;
  if (subcommand.startsWith("sub")) return operands.slice(1).flatMap(remoteHosts);
  // Later operands are refspecs, and `main:main` is no host.
  return repositoryHosts(operands[0] ?? findOption(options, "--repo")?.value ?? "").concat(urlHosts(operands.slice(1)));
}

function repositoryHosts(repository: string): Host[] {
  return /^[$`]/.test(repository) && !/^\$\{?(?:HOME|PWD)\b/.test(repository)
    ? hostsOf(repository)
    : remoteHosts(repository);
}

function remoteHosts(word: string): Host[] {
  if (isNetworkUrl(word)) return hostsOf(word);
  const remote = parseScpAddress(word);
  return remote === undefined ? [] : [remote.host];
}

function urlHosts(args: readonly string[]): Host[] {
  const values = args.map((word) => word.replace(/^--[\w-]+=/, ""));
  return values.filter((value) => isNetworkUrl(value) && !/\s/.test(value)).flatMap(hostsOf);
}

function socketHosts(address: string): Host[] {
  const host = SOCKET.exec(address)?.[1];
  return host === undefined ? [] : hostsOf(host);
}
