import { defineConfig } from 'vitest/config';

// `npm test` does not know of these tests: they make a user and network namespaces, start cron, PostgreSQL, sshd and
// Firefox, and install aweek's build tools afresh.
export default defineConfig({
  test: { include: ['.ci/*.test.ts'], testTimeout: 600_000, hookTimeout: 240_000, maxWorkers: 2 },
});
