import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { withLog } from "../../src/audit/files.js";
import { logLines } from "../../src/audit/read.js";
import { verifyLog } from "../../src/audit/verify.js";
import { AuditLog } from "../../src/audit/writer.js";
import { entry } from "./entries.js";

const MAX_BYTES = 2000;
const SIGNALS = [...Array(7).fill("SIGSTOP"), ...Array(12).fill("SIGCONT"), "SIGKILL"];

/** Eight steady writers are stopped, continued and killed as the seed says, while a reader checks the chain. */
export async function stress(program, path, seed) {
  const writers = [..."abcdefgh"].map((name) => {
    const child = spawn(process.execPath, [program, path, `${MAX_BYTES}`, name, "1e9"], {
      stdio: ["ignore", "pipe", 2],
    });
    const writer = { child, output: "", started: once(child.stdout, "data"), closed: once(child, "close") };
    child.stdout.on("data", (text) => {
      writer.output += text;
    });
    return writer;
  });
  const faults = [];
  const check = async () => faults.push(...[(await withLog(path, verifyLog)).problem ?? []].flat());
  try {
    await Promise.all(writers.map(({ started }) => started));
    const moves = fc.sample(fc.noBias(fc.tuple(fc.nat(7), fc.constantFrom(...SIGNALS), fc.nat(6))), {
      seed,
      numRuns: 100,
    });
    for (const [at, [index, signal, delay]] of moves.entries()) {
      writers[index].child.kill(signal);
      await sleep(delay);
      if (at === 50) await check();
    }
  } finally {
    for (const { child } of writers) child.kill("SIGKILL");
  }
  for (const [code] of await Promise.all(writers.map(({ closed }) => closed))) if (code) faults.push(`exit ${code}`);

  const log = new AuditLog({ path, max_bytes: MAX_BYTES });
  await log.append(entry());
  await log.close();
  await check();
  const idsIn = (file) => Array.from(logLines(file), ({ bytes }) => JSON.parse(bytes.toString()).call_id);
  const logged = await withLog(path, (files) => files.flatMap(idsIn));
  const ids = new Set(logged);
  if (ids.size < logged.length || ids.has(null)) faults.push("a record is repeated, or damage is noted");
  const acknowledged = writers.flatMap(({ output }) => output.split("\n").slice(0, -1));
  return { acknowledged: acknowledged.length, faults: [...faults, ...acknowledged.filter((id) => !ids.has(id))] };
}
