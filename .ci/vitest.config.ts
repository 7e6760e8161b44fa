import { defineConfig } from 'vitest/config';

// These tests make a user and start a cron daemon, so `npm test` does not know of them.
export default defineConfig({
  test: { include: ['.ci/*.test.ts'], testTimeout: 240_000, hookTimeout: 240_000 },
});
