import { posix } from "node:path";
import { getOrMake } from "../../util/lazy.js";
import { isWithin } from "../paths/spelling.js";
import { inFolder, relocated } from "../shell/folder.js";
import { parseOptions, valuesOf } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import type { Reading, Target } from "./types.js";

interface Volume {
  /** Unset unless it is a folder of this machine that the container can write to. */
  readonly host: string | undefined;
  readonly inside: string;
}

interface Container {
  readonly workdir: string | undefined;
  /** The innermost first, since it hides a part of those around it. */
  readonly volumes: readonly Volume[];
}

/** Each target is compared with all. */
const MAX_VOLUMES = 50;
const ENGINES = /^(?:docker|docker-compose|podman|nerdctl)$/;
const VALUED = ["-v", "--volume", "--mount", "-w", "--workdir", "-e", "-u", "-p"];
/** Any other source is the name of a volume. */
const HOST_PATH = /^[./~$`]/;

const containers = new WeakMap<ShellCommand, Container>();

/** What a command in a new container takes from this machine, through `-v` or `--mount`. */
export function throughVolumes(reading: Reading, { carrier }: ShellCommand): Reading | undefined {
  if (!carrier || carrier.machine || !ENGINES.test(carrier.program) || reading.operation.kind !== "delete")
    return undefined;
  const { workdir = "$WORKDIR", volumes } = getOrMake(containers, carrier, () => containerOf(carrier));
  const onHost = (target: Target): Target[] => {
    const path = posix.normalize(inFolder(target.written, relocated(target, carrier.folder, workdir).folder));
    const around = volumes.find(({ inside }) => isWithin(path, inside));
    const within = volumes.filter(
      ({ inside }) => inside !== around?.inside && isWithin(inside, path.replace(/\*$/, "")),
    );
    const paths = [around?.host && around.host + path.slice(around.inside.length), ...within.map(({ host }) => host)];
    return paths.flatMap((written) => (written ? { ...target, written, folder: carrier.folder } : []));
  };
  const targets = reading.targets.flatMap(onHost);
  // The engine may run on another machine.
  return targets.length > 0 ? { ...reading, targets, isPartial: true } : undefined;
}

function containerOf({ args }: ShellCommand): Container {
  const { options } = parseOptions(args, VALUED);
  const specs = [...valuesOf(options, "-v", "--volume"), ...valuesOf(options, "--mount").map(asVolumeOption)];
  const volumes = specs.slice(0, MAX_VOLUMES).flatMap((spec) => {
    const [source = "", inside = source, modes = ""] = spec.split(":");
    const isShared = spec.includes(":") && HOST_PATH.test(source) && !modes.split(",").includes("ro");
    return inside === "" ? [] : { host: isShared ? source : undefined, inside: posix.join(inside, ".") };
  });
  return {
    workdir: valuesOf(options, "-w", "--workdir").at(-1),
    volumes: volumes.sort((one, other) => other.inside.length - one.inside.length),
  };
}

function asVolumeOption(mount: string): string {
  const field = (name: RegExp): string | undefined => mount.split(",").find((each) => name.test(each));
  const [source, target] = [/^(?:source|src)=/, /^(?:target|destination|dst)=/].map(
    (name) => field(name)?.replace(name, "") ?? "",
  );
  return `${source}:${target}:${field(/^(?:ro|readonly)(?:=true|=1)?$/) ? "ro" : ""}`;
}
