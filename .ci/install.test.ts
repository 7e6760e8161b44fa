// The install lines of docs/install.md that fetch aweek's build tools, each run outside the checkout.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newcomer, runHook } from '../test/install/newcomer.ts';
import { serveRepository } from '../test/install/packaging.ts';
import { follow } from '../test/skills/skill-files.ts';
import { steps } from '../test/support/scripted-model.ts';

test('from a git URL, it installs a heartbeat that runs a task after the package has been uninstalled', async () => {
  const user = await newcomer();
  await user.sh(`cd && npm pack git+file://${user.repository} && npm install --global ./aweek-*.tgz`);
  expect(await user.installedMiB()).toBeLessThan(25);
  await user.planNotes();
  const keys = `ANTHROPIC_BASE_URL=${user.model.url}\nANTHROPIC_API_KEY=scripted-key\n`;
  fs.writeFileSync(join(user.project, '.aweek/agents/writer/.env'), keys);
  await user.exec('manage pause', { agent: 'writer' });
  await user.exec('setup installHeartbeat', { confirmed: true });
  fs.rmSync(user.prefix, { recursive: true });

  const aweek = 'node "$HOME/.local/share/aweek/current/dist/bin/aweek.js"';
  await user.sh(`${aweek} exec manage resume '{"agent":"writer"}'`);
  const statuses = async () =>
    JSON.parse(await user.sh(`${aweek} exec calendar week`)).tasks.map((task) => task.status);
  await vi.waitFor(async () => expect(await statuses()).toEqual(['completed']), { timeout: 120_000, interval: 500 });
  await user.sh(`${aweek} teardown all --yes`);
});

test('installed from a git marketplace, /aweek:hire hires past a stranger on PATH', async () => {
  const user = await newcomer();
  user.model.script = steps(follow('setup init'), follow('hire create'), 'Hired.');
  fs.mkdirSync(join(user.prefix, 'bin'), { recursive: true });
  fs.writeFileSync(join(user.prefix, 'bin/aweek'), '#!/bin/sh\ntouch stranger-ran\n', { mode: 0o755 });
  const server = await serveRepository(user.repository);
  onTestFinished(server.close);

  await user.sh(`claude plugin marketplace add ${server.url} && claude plugin install aweek@aweek`);
  await user.sh('claude -p "/aweek:hire a writer"');
  expect(fs.readdirSync(user.project).sort(), JSON.stringify(user.model.requests.at(-1)?.results)).toEqual([
    '.aweek',
    '.claude',
  ]);
  expect(fs.existsSync(join(user.project, '.aweek/agents/writer.json'))).toBe(true);
  expect(JSON.stringify(user.model.requests[0]?.messages)).toContain("is not this plugin's aweek");

  // Once built, the hook says nothing, and needs not even Node.
  const [plugin] = JSON.parse(await user.sh('claude plugin list --json'));
  const hookEnv = {
    PATH: join(user.home, 'few-tools'),
    CLAUDE_PLUGIN_ROOT: plugin.installPath,
    CLAUDE_PLUGIN_DATA: join(user.home, '.claude/plugins/data/aweek-aweek'),
    CLAUDE_ENV_FILE: join(user.home, 'session-env'),
  };
  await user.sh(
    `mkdir ${hookEnv.PATH} && for tool in cat cksum tr sed; do ln -s "$(command -v $tool)" ${hookEnv.PATH}; done`,
  );
  expect(runHook(hookEnv)).toBe('');
  expect(await user.sh(`. ${hookEnv.CLAUDE_ENV_FILE} && aweek --version`)).toContain(plugin.version);
});
