/** How a client's hooks reach the guard. Paths are absolute. */
export interface HookLaunch {
  node: string;
  script: string;
  config: string;
  /** The name of the guard's entry among the client's servers, where that can answer them. */
  server?: string | undefined;
}

/** A file in the client's folder of hooks: JSON that may hold the user's own too, or a script that is all the guard's. */
export type HookFile = { name: string } & ({ json: HookSettings } | { text: string; isExecutable?: boolean });

export interface HookSettings {
  version?: number;
  /** The guard's items in each event's list. */
  hooks: Readonly<Record<string, readonly unknown[]>>;
}

/** Gives the files that make the client with this id call the guard. */
export type HookRecipe = (client: string, launch: HookLaunch) => HookFile[];
