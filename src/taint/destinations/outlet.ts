import type { Destination } from "../../detectors/finding.js";

/** Where a call takes a value. */
export type Outlet =
  | HostOutlet
  | FileOutlet
  /** `path` is the file that is staged or, for a message, the repository. */
  | { readonly kind: "commit"; readonly path: string }
  /** A tool or program that publishes or sends, or a remote server. */
  | { readonly kind: "service"; readonly destinations: readonly Destination[] }
  /** A tool or program of which the guard cannot tell what it does with the value. */
  | { readonly kind: "unknown"; readonly name: string; readonly signsIn?: boolean }
  /** The call's own result, in a form that masking may not recognise. */
  | { readonly kind: "output"; readonly name: string };

export interface HostOutlet {
  readonly kind: "host";
  readonly host: string;
  readonly known: boolean;
  /** True if the value only signs the request in, and is no part of its content. */
  readonly signsIn?: boolean;
}

export interface FileOutlet {
  readonly kind: "file";
  readonly path: string;
  /** False if the file may be on another disk, or is settled only when the command runs. */
  readonly isLocal: boolean;
}

/** A value where it stands in a call. */
export interface Occurrence {
  readonly value: string;
  readonly argument: string;
}

export const UNKNOWN_HOST = "?";

/** One outlet that nothing may reach, in place of many. Every finding then shares its list of destinations. */
export function asOneService(outlets: readonly Outlet[]): Outlet[] {
  return outlets.length === 0 ? [] : [{ kind: "service", destinations: destinationsOf(outlets) }];
}

export function destinationsOf(outlets: readonly Outlet[]): readonly Destination[] {
  const [only] = outlets;
  if (outlets.length === 1 && only?.kind === "service") return only.destinations;
  const all = outlets.flatMap((outlet): readonly Destination[] => {
    if (outlet.kind === "service") return outlet.destinations;
    if (outlet.kind === "host") return [{ kind: "host", name: outlet.host }];
    return ["path" in outlet ? { kind: "path", name: outlet.path } : { kind: "scope", name: outlet.name }];
  });
  return distinct(all);
}

export function distinct(all: readonly Destination[]): Destination[] {
  return [...new Map(all.map((one) => [`${one.kind} ${one.name}`, one])).values()];
}

/** True for an outlet that keeps a value on a disk, rather than sending it. */
export function isStored(outlet: Outlet): outlet is Extract<Outlet, { path: string }> {
  return outlet.kind === "file" || outlet.kind === "commit";
}
