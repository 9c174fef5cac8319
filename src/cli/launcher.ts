#!/usr/bin/env node
// The installed command. Compiling the bundle would take longer than all the rest of a start, so the build leaves
// V8's bytecode beside it. Where that is missing, stale or damaged, the bundle is compiled as usual.
import { createRequire } from "node:module";

// Importing these would evaluate every one of their lazy exports.
const require = createRequire(import.meta.url);
const { createHash }: typeof import("node:crypto") = require("node:crypto");
const { readFileSync, writeFileSync }: typeof import("node:fs") = require("node:fs");
const { Script }: typeof import("node:vm") = require("node:vm");

const DIGEST_BYTES = 32;

const bundleFile = require.resolve("./bundle.cjs");
/** Holds a digest, then the bytecode. */
const bytecodeFile = `${bundleFile}.${process.version}-${process.platform}-${process.arch}.bytecode`;

const script = compile(readFileSync(bundleFile));
const bundle = { exports: { cli: (): void => {}, hook: (_args: string[]): void => {} } };
script.runInThisContext()(bundle, require, bundleFile);
const [command, ...args] = process.argv.slice(2);
if (command === "hook" && !args.some((word) => word === "--help" || word === "-h")) bundle.exports.hook(args);
else bundle.exports.cli();

/** Called by the build. */
export function writeBytecode(): void {
  const bytecode = script.createCachedData();
  writeFileSync(bytecodeFile, Buffer.concat([digestOf(readFileSync(bundleFile), bytecode), bytecode]));
}

function compile(source: Buffer): InstanceType<typeof Script> {
  return new Script(`(function (module, require, __filename) {${source.toString()}\n})`, {
    // Not the real path, which the saved bytecode would carry off the machine that built it.
    filename: "agent-guard/bundle.cjs",
    cachedData: readBytecode(source),
  });
}

/** V8 compares only the length of the source, and crashes on damaged bytecode, so both are checked here. */
function readBytecode(source: Buffer): Buffer | undefined {
  try {
    const saved = readFileSync(bytecodeFile);
    const bytecode = saved.subarray(DIGEST_BYTES);
    return digestOf(source, bytecode).equals(saved.subarray(0, DIGEST_BYTES)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

function digestOf(source: Buffer, bytecode: Buffer): Buffer {
  return createHash("sha256").update(source).update(bytecode).digest();
}
