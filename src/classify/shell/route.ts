import type { ShellCommand } from "./types.js";

/** The ways in which a shell may have come to a command. Only the disk can tell which of them are open. */
export type Route =
  | { readonly kind: "start" }
  /** No way leads here, as after `exit`. */
  | { readonly kind: "closed" }
  | Cd
  | FailedMkdir
  /**
   * `cd -` or `popd`, which leads to the end of `to` unless a `cd` on the way has failed. Then it may lead anywhere, but
   * for a `popd` that `hasNoOtherFolder` on its stack, and so stays.
   */
  | { readonly kind: "back"; readonly from: Route; readonly to: Route; readonly hasNoOtherFolder: boolean }
  | { readonly kind: "either"; readonly one: Route; readonly other: Route }
  | Doubt;

export interface Cd {
  readonly kind: "cd";
  readonly from: Route;
  readonly command: ShellCommand;
  /** Several stand for the values of a loop's variable. */
  readonly targets: readonly string[];
  /** Unset if the shell goes on either way. */
  readonly outcome?: "succeeds" | "fails" | undefined;
}

/** Without `-p`, it fails if one of its folders is there already, or lacks its parent. */
export interface FailedMkdir extends Pick<Cd, "from" | "command" | "targets"> {
  readonly kind: "failed mkdir";
}

/** If `isLost`, the shell may be anywhere. For the start of a loop, that is known only at its end. */
export interface Doubt {
  readonly kind: "doubt";
  readonly from: Route;
  isLost: boolean;
}

export const START_ROUTE: Route = { kind: "start" };
export const CLOSED: Route = { kind: "closed" };

export function lost(from: Route): Route {
  return { kind: "doubt", from, isLost: true };
}

export function either(one: Route, other: Route): Route {
  if (one === other || other === CLOSED) return one;
  return one === CLOSED ? other : { kind: "either", one, other };
}
