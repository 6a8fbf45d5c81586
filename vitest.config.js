import { defineConfig } from 'vitest/config';

const slow = { testTimeout: 120_000, hookTimeout: 120_000 };
const integration = (adapters) => ({
  test: { name: adapters, include: ['test/integration/**/*.test.ts'], env: { TEST_ADAPTERS: adapters }, ...slow },
});

export default defineConfig({
  test: {
    env: { TZ: 'America/Los_Angeles' },
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], ...slow } },
      integration('embedded'),
      integration('servers'),
      { test: { name: 'browser', include: ['test/browser/**/*.test.ts'], ...slow } },
    ],
  },
});
