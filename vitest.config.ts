import { defineConfig } from "vitest/config";

export default defineConfig({
  // Most tests start real processes, which is slow on a busy machine.
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/bundle-servers.ts",
    // Tests trust only certificates of their own. Reading a machine's list triples the cost of starting Node.
    env: { NODE_EXTRA_CA_CERTS: "" },
    // They spend much of their time waiting, so no core is kept free.
    maxWorkers: "100%",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
