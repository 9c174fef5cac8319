import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/real-clients/*.real.ts"],
    globalSetup: "test/support/bundle-servers.ts",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    reporters: "verbose",
  },
});
