import { defineConfig } from 'vitest/config';
import { BROWSER_TESTS, chromiumPath } from './test/dashboard/chromium.mjs';
import { LONG_SUITES } from './test/long-suites.ts';
import { missingForSandbox, SANDBOX_TESTS } from './test/sandbox/available.mjs';

// `npm test` ends by naming what a machine without a browser, or without bubblewrap, has left out.
const leftOut = [...(chromiumPath ? [] : [BROWSER_TESTS]), ...(missingForSandbox() ? [SANDBOX_TESTS] : [])];

export default defineConfig({
  test: {
    // These limits catch a hang. No test asserts on speed.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: ['src/spa/**'] } },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['test/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...leftOut, ...LONG_SUITES],
        },
      },
      { extends: true, test: { name: 'long', include: LONG_SUITES, exclude: leftOut } },
      // Starting jsdom and React takes longer than any of these files, so they share one start.
      {
        extends: true,
        test: { name: 'spa', include: ['src/spa/**/*.test.{ts,tsx}'], environment: 'jsdom', isolate: false },
      },
    ],
  },
});
