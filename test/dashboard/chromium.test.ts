import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const afterTests = (env: Record<string, string>) =>
  spawnSync(process.execPath, [join(import.meta.dirname, 'chromium.mjs')], { env, encoding: 'utf8' });

test('a missing browser is named with its fix, and fails only in CI', () => {
  const missing = { CHROMIUM: join(import.meta.dirname, 'no-such-browser') };
  const notice = expect.stringMatching(/NO BROWSER[\s\S]*Left out: test\/dashboard[\s\S]*apt-get install chromium/);
  expect(afterTests(missing)).toMatchObject({ status: 0, stderr: notice });
  expect(afterTests({ ...missing, CI: 'true' })).toMatchObject({ status: 1, stderr: notice });
  expect(afterTests({ CHROMIUM: process.execPath, CI: 'true' })).toMatchObject({ status: 0, stderr: '' });
});
