#!/usr/bin/env node
// The installed command. Compiling the bundle would take longer than all the rest of a start, so the build leaves
// V8's bytecode beside it. On another Node or platform there is none, and the bundle is compiled as usual.
import { createRequire } from "node:module";

// Importing these would evaluate every one of their lazy exports.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync }: typeof import("node:fs") = require("node:fs");
const { Script }: typeof import("node:vm") = require("node:vm");

const filename = require.resolve("./bundle.cjs");

export const bytecodeFile = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;

export const script = new Script(`(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`, {
  // Not the real path, which the saved bytecode would carry off the machine that built it.
  filename: "agent-guard/bundle.cjs",
  cachedData: existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined,
});

const bundle = { exports: { cli: (): void => {} } };
script.runInThisContext()(bundle, require, filename);
bundle.exports.cli();
