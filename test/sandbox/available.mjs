// Whether this machine can run the sandbox's tests. Run as a program, after `npm test`, it says what was left out.
// It asks bubblewrap and not aweek, so that a fault in aweek's sandbox fails those tests and does not skip them.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const SANDBOX_TESTS = 'test/sandbox/*.test.ts';

const BUBBLEWRAP = ['bwrap', '--unshare-all', '--dev-bind', '/', '/', '--proc', '/proc'];
const succeeds = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;

/** Why it cannot, or nothing. */
export function missingForSandbox() {
  if (process.platform !== 'linux') return 'they are written for Linux';
  const missing = ['bwrap', 'socat', 'curl', 'python3'].filter(
    (name) => !succeeds('/bin/sh', '-c', `command -v ${name}`),
  );
  if (missing.length > 0) return `${missing.join(' and ')} could not be found`;
  return succeeds(...BUBBLEWRAP, 'true') ? undefined : 'bubblewrap may not make namespaces here';
}

const missing = process.argv[1] === fileURLToPath(import.meta.url) && missingForSandbox();
if (missing) {
  const rule = '!'.repeat(80);
  console.error(`
${rule}
THE SANDBOX WAS NOT TESTED: ${missing}.
Left out: ${SANDBOX_TESTS}. They hold the table of ordinary work and of attempts
to get out, commits in a worktree, the network rules and the confined verify command.
So are the tests of turning it on, in test/sandbox-settings.test.ts.
On Debian: \`sudo apt-get install bubblewrap socat curl python3-venv\`. docs/sandbox.md has more.
${rule}`);
  if (process.env.CI === 'true') process.exitCode = 1;
}
