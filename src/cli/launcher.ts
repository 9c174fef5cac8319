#!/usr/bin/env node
// The installed command. It is built as CommonJS, which Node starts several milliseconds sooner than a module.
import { loadBundle } from "./saved-bytecode.js";

/** By default V8 works to make code fast the thousandth time that it runs. In a hook, most runs once. */
const FOR_A_SHORT_RUN =
  "--no-regexp-peephole-optimization --regexp-tier-up-ticks=50 --no-parallel-scavenge --semi-space-growth-factor=8";
/** Few hooks use these parts of Node, and loading each takes about a millisecond. */
const LOADED_AT_FIRST_USE = /^node:(?:child_process|fs\/promises|module|net|timers\/promises|zlib)$/;

const [command, ...args] = process.argv.slice(2);

// A hook is a new process for every event, so it has a small bundle of its own.
const isHook = command === "hook" && !args.some((word) => word === "--help" || word === "-h");
// First, since bytecode is valid only under the flags that it was saved with.
if (isHook) require("node:v8").setFlagsFromString(FOR_A_SHORT_RUN);
const bundle = isHook ? loadBundle("hook.cjs", requireLazily) : loadBundle("bundle.cjs");
const ended = bundle.main(args);
if (isHook) void Promise.resolve(ended).then(endHook);

/** Called by the build. */
export const { shipBytecode } = bundle;

function endHook(wasTypical: unknown): void {
  if (wasTypical) bundle.cacheBytecode();
  // Everything has been written, and taking the heap apart would only take time.
  process.exit();
}

function requireLazily(id: string): unknown {
  if (!LOADED_AT_FIRST_USE.test(id)) return require(id);
  return new Proxy({}, { get: (_, name) => require(id)[name], ownKeys: () => Reflect.ownKeys(require(id)) });
}
