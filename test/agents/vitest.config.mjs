import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/agents/**/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/agents/support/install.ts'],
    testTimeout: 300_000,
  },
});
