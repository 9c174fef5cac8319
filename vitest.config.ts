import { defineConfig } from "vitest/config";

export default defineConfig({
  // Most tests start real processes, which is slow on a busy machine.
  test: {
    include: ["test/**/*.test.ts"],
    // They spend much of their time waiting, so no core is kept free.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
