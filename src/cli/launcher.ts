#!/usr/bin/env node
// The installed command. It is built as CommonJS, which Node starts several milliseconds sooner than a module.
import { getOrMake } from "../util/lazy.js";
import { loadBundle } from "./saved-bytecode.js";

/** By default V8 works to make code fast the thousandth time that it runs. In a hook, most runs once. */
const FOR_A_SHORT_RUN = [
  "--no-regexp-peephole-optimization",
  "--regexp-tier-up-ticks=50",
  "--baseline-batch-compilation-threshold=65536",
  "--no-parallel-scavenge",
  "--semi-space-growth-factor=8",
].join(" ");
/** Few starts use these parts of Node, and loading each takes about a millisecond. */
const LOADED_AT_FIRST_USE = /^node:(?:child_process|fs\/promises|module|net|timers\/promises|zlib)$/;
/** A bundle asks once for each of its modules, and `require` is slow even when it has the answer. */
const required = new Map<string, unknown>();

const [command, ...args] = process.argv.slice(2);

// A hook is a new process for every event, so it has a small bundle of its own.
const isHook = command === "hook" && !args.some((word) => word === "--help" || word === "-h");
// First, since bytecode is valid only under the flags that it was saved with.
if (isHook) require("node:v8").setFlagsFromString(FOR_A_SHORT_RUN);
const bundle = loadBundle(isHook ? "hook.cjs" : "bundle.cjs", requireLazily);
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
  return getOrMake(required, id, () =>
    LOADED_AT_FIRST_USE.test(id)
      ? new Proxy({}, { get: (_, name) => require(id)[name], ownKeys: () => Reflect.ownKeys(require(id)) })
      : require(id),
  );
}
