import { check } from "recheck";
import { expect } from "vitest";

/** recheck takes a match that overruns a time limit for an attack, so under load it must count steps instead. */
const BY_STEPS = {
  timeout: null,
  seedingTimeout: null,
  incubationTimeout: null,
  attackTimeout: null,
  attackLimit: 100_000_000,
};

export async function expectLinear(pattern: RegExp, options = {}) {
  const { status } = await check(pattern.source, pattern.flags, { ...BY_STEPS, ...options });
  expect.soft(status, String(pattern)).toBe("safe");
}
