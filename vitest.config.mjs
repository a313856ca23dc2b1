import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/agents/**', 'test/editor/**', 'test/install/**', 'test/windows/**'],
    globalSetup: ['test/support/build.ts'],
    setupFiles: ['test/support/seed.ts', 'test/support/home.ts'],
    testTimeout: 60_000,
  },
});
