import { likeliestRealPath } from "../classify/paths/resolve.js";
import { LIMITS } from "../evidence/gather.js";
import { Reader } from "../evidence/reader.js";
import { stagedFiles } from "../evidence/staged.js";
import { type Circumstances, Survey } from "../evidence/survey.js";
import type { CallContext } from "../taint/call-context.js";
import { variablesFilter } from "../taint/destinations/filters.js";
import { variablesIn } from "../taint/destinations/variables.js";
import { encodingOf } from "../util/encoding.js";
import { clearancesFor } from "./clearances.js";
import { type Cargo, heldIn, leaksInCargo, stagedCargo } from "./file-leaks.js";
import type { LeakEvidence, OpenLeaks } from "./leaks.js";
import type { FileInputs } from "./masked-files.js";

/** Reads the files that a call takes somewhere, and asks git about those that it writes. It never throws. */
export async function gatherLeakEvidence(
  open: OpenLeaks,
  context: CallContext,
  circumstances: Circumstances,
  inputs: FileInputs,
): Promise<LeakEvidence> {
  const survey = new Survey(circumstances, new Reader(LIMITS));
  const cargo = [...open.cargo];
  const cleared = new Set<string>();
  const gather = async (): Promise<void> => {
    for (const [at, one] of open.cargo.entries()) cargo[at] = await examined(one, context, survey, inputs);
    const named = new Set(open.cargo.flatMap(({ file, outlets }) => (outlets[0]?.kind === "commit" ? file : [])));
    for await (const [{ argument }, { path, readIndexed }] of stagedFiles(open.stagings, survey)) {
      if (named.has(path)) continue;
      const one = stagedCargo(argument, path, circumstances.isSecretFile(path));
      cargo.push(
        readIndexed ? withContent(one, await readIndexed(), inputs) : await examined(one, context, survey, inputs),
      );
    }
    const leaks = [...open.leaks, ...leaksInCargo(cargo, { context, rules: inputs.rules.taint }, inputs)];
    for await (const key of clearancesFor(leaks, open.stagings.length > 0, survey)) cleared.add(key);
  };
  // What was not reached in time stays as it was judged without the disk.
  await Promise.race([gather(), survey.reader.timeUp]).catch(() => undefined);
  return { cargo: [...cargo], cleared: new Set(cleared) };
}

async function examined(cargo: Cargo, { call }: CallContext, { reader }: Survey, inputs: FileInputs): Promise<Cargo> {
  const { file } = cargo;
  const stats = await reader.stat(file).catch(() => undefined);
  // A folder or a link is not read, and git stages only the name that a link holds.
  if (stats && !stats.isFile()) return { ...cargo, held: [] };
  const bytes = stats && (await reader.read(file).catch(() => undefined));
  if (!stats || !bytes) return cargo;
  const template = cargo.template && (await reader.read(cargo.template).catch(() => undefined));
  const filters = [...(template ? [variablesFilter(variablesIn(template.toString()))] : []), ...(cargo.filters ?? [])];
  const found = withContent({ ...cargo, filters }, bytes, inputs);
  if (found.held?.length) return found;
  // A file that looks clean is not, if the call first writes to it or a credential was read from it as it is now.
  const isWritten = call.paths.some((use) => use.access === "write" && use.inShell && likeliestRealPath(use) === file);
  const readAt = inputs.session.credentialFiles.get(file)?.readAt ?? 0;
  const isUnchanged = stats.mtimeMs < readAt && filters.every(({ program }) => program === "cat");
  return (isWritten && cargo.isSensitive) || isUnchanged ? cargo : found;
}

function withContent(cargo: Cargo, bytes: Buffer, inputs: FileInputs): Cargo {
  return { ...cargo, held: heldIn(bytes.toString(encodingOf(bytes)), cargo, inputs) };
}
