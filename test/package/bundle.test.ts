import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { assertDeclared } from "../../scripts/bundled-packages.js";
import { Sandbox } from "../support/guard.js";

/** Says on stderr whether V8 took saved bytecode. */
const SPY = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    console.error(this.cachedDataRejected === false ? "bytecode" : "source");
  }
};`;

function copyOfBuild() {
  const box = new Sandbox();
  cpSync("dist", box.path("dist"), { recursive: true });
  box.write("package.json", '{ "type": "module" }');
  const args = ["--require", box.write("spy.cjs", SPY), box.path("dist/agent-guard.js"), "--help"];
  const help = () => {
    const env = { HOME: box.home, USERPROFILE: box.home };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
    return { status, stdout, ranFrom: stderr.trim() };
  };
  const edit = (suffix, change) => {
    const file = box.path(`dist/${readdirSync("dist").find((name) => name.endsWith(suffix))}`);
    writeFileSync(file, change(readFileSync(file)));
  };
  return { help, edit };
}

describe("saved bytecode", () => {
  it("is used as the build left it", () => {
    expect(copyOfBuild().help()).toMatchObject({ status: 0, ranFrom: "bytecode" });
  });

  it("gives way to an edit of the bundle that keeps its length", () => {
    const { help, edit } = copyOfBuild();
    edit("bundle.cjs", (bytes) => bytes.toString().replaceAll("sign in to a remote", "SIGN IN TO A REMOTE"));
    expect(help()).toMatchObject({ status: 0, stdout: expect.stringContaining("SIGN IN TO A REMOTE") });
  });

  it.each([
    ["zeroed pages", (bytes) => bytes.fill(0, 4096, 65_536)],
    ["one changed bit", (bytes) => bytes.fill(bytes[9000] ^ 1, 9000, 9001)],
    ["its end cut off", (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ["nothing in it", () => ""],
  ])("is ignored with %s", (_name, damage) => {
    const { help, edit } = copyOfBuild();
    const { stdout } = help();
    edit(".bytecode", damage);
    expect(help()).toEqual({ status: 0, stdout, ranFrom: "source" });
  });
});

// One such character makes the whole file a two-byte string, which takes several times as long to decode.
it.each(["bundle.cjs", "hook.cjs"])("keeps %s to ASCII: write \\u escapes in a regular expression", (name) => {
  expect(readFileSync(`dist/${name}`, "utf8").match(/\P{ASCII}.{0,40}/u)?.[0]).toBeUndefined();
});

it("refuses to bundle a package that dependencies do not lead to", () => {
  const folders = ["yaml", "ajv", "vitest", "unheard-of"].map((name) => `node_modules/${name}`);
  expect(() => assertDeclared(folders)).toThrow(/: node_modules\/vitest, node_modules\/unheard-of$/);
});
