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
  /** In JSON: where it stands, such as `rows[0][2]`. */
  readonly path?: string;
}
