import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { statePath } from "../state/folder.js";
import { attempt } from "../util/errors.js";

const DIGEST_BYTES = 32;

export interface Bundle {
  main(args: string[]): unknown;
  /** Saves what V8 has compiled so far beside the bundle. */
  shipBytecode(): void;
  /** The same in the state folder, unless saved bytecode was used. The build's suits only the Node that it ran on. */
  cacheBytecode(): void;
}

/** Compiling would take longer than all the rest of a start, so it uses saved bytecode unless that is stale or damaged. */
export function loadBundle(name: string, load: (id: string) => unknown): Bundle {
  const file = join(__dirname, name);
  const source = readFileSync(file);
  const bytecodeName = `${name}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const shipped = join(__dirname, bytecodeName);
  const cached = (): string => statePath("cache", bytecodeName);
  const script = new Script(`(function (module, require, __filename) {${source.toString()}\n})`, {
    // Not the real path, which the saved bytecode would carry off the machine that built it.
    filename: `agent-guard/${name}`,
    cachedData: attempt(() => readBytecode(shipped, source)) ?? attempt(() => readBytecode(cached(), source)),
  });
  const loaded = { exports: {} as Pick<Bundle, "main"> };
  script.runInThisContext()(loaded, load, file);

  const save = (to: string): void => {
    const bytecode = script.createCachedData();
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    writeFileSync(to, Buffer.concat([digestOf(source, bytecode), bytecode]));
  };
  return {
    main: loaded.exports.main,
    shipBytecode: () => save(shipped),
    cacheBytecode: () => script.cachedDataRejected === undefined && attempt(() => save(cached())),
  };
}

/** The file holds a digest, then the bytecode. V8 compares only the source's length, and crashes on damaged bytecode. */
function readBytecode(file: string, source: Buffer): Buffer | undefined {
  const saved = readFileSync(file);
  const bytecode = saved.subarray(DIGEST_BYTES);
  return digestOf(source, bytecode).equals(saved.subarray(0, DIGEST_BYTES)) ? bytecode : undefined;
}

function digestOf(source: Buffer, bytecode: Buffer): Buffer {
  return createHash("sha256").update(source).update(bytecode).digest();
}
