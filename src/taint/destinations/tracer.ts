import { getOrMake } from "../../util/lazy.js";
import type { CallContext } from "../call-context.js";
import { asOneService, type Occurrence, type Outlet } from "./outlet.js";
import { shellOutletsOf } from "./shell-outlets.js";
import { toolOutletsOf } from "./tool-outlets.js";

/** Tracing a value takes a pass over the call. Those past the limit are taken to go wherever any value could. */
const MAX_TRACED = 128;
/** If that is to more places than this, they are stopped without a look at each. */
const MAX_UNTRACED_OUTLETS = 128;
/** Stands for any value. */
const UNTRACED = "\0";

/** Gives a function that says where one call takes a value. `sending` is from `sendingOutletsOf`. */
export function tracerFor(
  context: CallContext,
  sending: readonly Outlet[],
  isShell: boolean,
): (occurrence: Occurrence) => Outlet[] {
  const services = sending.filter(({ kind }) => kind === "service");
  const traced = new Map<string, Outlet[]>();
  const keyOf = ({ argument, value }: Occurrence): string => `${argument}\0${value}`;
  const trace = (occurrence: Occurrence): Outlet[] => {
    const outlets = isShell
      ? [...services, ...shellOutletsOf(context, occurrence)]
      : toolOutletsOf(context, sending, occurrence);
    return occurrence.value === UNTRACED && outlets.length > MAX_UNTRACED_OUTLETS ? asOneService(outlets) : outlets;
  };
  return (given) => {
    const isTraced = given.value !== "" && (traced.size < MAX_TRACED || traced.has(keyOf(given)));
    const untraced = { value: UNTRACED, argument: traced.size < 2 * MAX_TRACED ? given.argument : "" };
    const occurrence = isTraced ? given : untraced;
    return getOrMake(traced, keyOf(occurrence), () => trace(occurrence));
  };
}
