import type { Piece } from "./lines.js";

/** An object of JSON or YAML. Lists are passed over, so an item has the key and the parent of its list. */
export interface Mapping {
  readonly key: string;
  readonly parent: Mapping | undefined;
}

/** One string, with the key and the mapping that it stands in. */
export interface MappedString {
  readonly mapping: Mapping;
  readonly key: string;
  readonly value: Piece;
}

/** Where a value stands in JSON: in which object or list, and under which key or index. */
export interface Place {
  readonly parent: Place | undefined;
  readonly step: number | string;
}
