import type { LiveConfig } from "../../config/live.js";
import type { Config } from "../../config/schema.js";
import type { ControlChange } from "../controls.js";
import { compileRuleset, type Ruleset } from "../ruleset.js";
import type { Cause } from "../verdict.js";
import { findLayerFiles, type LayerFile } from "./files.js";
import { LiveLayer } from "./live-layer.js";

/** A file that is in force is looked at before every call. Looking for new ones so often would slow every call down. */
const SEARCH_MS = 200;

/** All the layers that apply in one folder, as one ruleset. */
export class FolderControls {
  layers: readonly LiveLayer[];
  readonly #folder: string;
  readonly #config: LiveConfig;
  readonly #earlier: LiveLayer | undefined;
  #searchAt = Number.NEGATIVE_INFINITY;
  #compiled: { readonly rules: Ruleset; readonly config: Config } | undefined;

  /** `earlier` is a project that the session has been in. */
  constructor(folder: string, config: LiveConfig, earlier?: LayerFile) {
    this.#folder = folder;
    this.#config = config;
    this.#earlier = earlier && new LiveLayer(earlier, config.parse);
    this.layers = this.#earlier ? [this.#earlier] : [];
  }

  get rules(): Ruleset {
    const config = this.#config.current;
    if (this.#compiled?.config !== config) {
      const floors = this.layers.flatMap(({ source }) => source ?? []);
      this.#compiled = { config, rules: compileRuleset({ ...config, floors }) };
    }
    return this.#compiled.rules;
  }

  get halt(): Cause | undefined {
    return this.layers.find((layer) => layer.halt)?.halt;
  }

  refresh(): ControlChange[] {
    const changes = this.#refreshAll();
    return performance.now() < this.#searchAt ? changes : [...changes, ...this.#search(), ...this.#refreshAll()];
  }

  #refreshAll(): ControlChange[] {
    return this.layers.flatMap((layer) => {
      const before = layer.source;
      const change = layer.refresh();
      if (layer.source !== before) this.#compiled = undefined;
      return change ?? [];
    });
  }

  #search(): ControlChange[] {
    this.#searchAt = performance.now() + SEARCH_MS;
    const known = this.layers;
    // A project's file that is named with --config is the user's own choice.
    const found = findLayerFiles(this.#folder)
      .filter(({ layer, path }) => layer !== "project" || path !== this.#config.current.file)
      .map(
        (file) =>
          known.find((layer) => layer.file.path === file.path && layer.file.layer === file.layer) ??
          new LiveLayer(file, this.#config.parse),
      );
    const missing = known.filter((layer) => !found.includes(layer));
    const gone = missing.filter((layer) => !layer.isSettling && !layer.outlivesFile && layer !== this.#earlier);
    this.layers = [...found, ...missing.filter((layer) => !gone.includes(layer))];
    for (const layer of this.layers) layer.isLeft = layer.file.layer === "project" && missing.includes(layer);
    if (gone.length > 0) this.#compiled = undefined;
    return gone.map(({ file }) => ({
      event: "config_applied",
      summary: `the ${file.layer}'s policy ${file.path} no longer applies`,
    }));
  }
}
