import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/fetch-client.ts',
    setupFiles: 'test/support/seed.ts',
    env: { TZ: 'UTC' },
    // Generous, because most tests start real processes. Speed is the benchmark's business.
    testTimeout: 180_000,
  },
});
