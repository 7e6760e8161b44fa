// The skills in the real hosts. The scripted model runs the commands that it finds in the text that the host sent it.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';
import { Server } from '../../src/runners/opencode/server.ts';
import { run } from '../install/packaging.ts';
import { scheduledSandbox } from '../service/scheduled-sandbox.ts';
import { ALL_CLIS, runnerOf, skipPluginInstall } from '../support/hosts.ts';
import { makeRepository } from '../support/repository.ts';
import { bash, steps } from '../support/scripted-model.ts';
import { commandsIn, follow, SKILLS } from './skill-files.ts';

async function owner(host: (typeof ALL_CLIS)[number]) {
  const box = await scheduledSandbox({ host, setUp: false });
  const program = join(box.tools.bin, 'aweek');
  fs.symlinkSync(join(packageRoot, 'dist/bin/aweek.js'), program);
  return { ...box, program, host: (...args: string[]) => run(runnerOf(host), args, box.dir, box.env) };
}

/** Sends what OpenCode 2's own interface sends for `/name text`. Its `run` has no flag for a command. */
async function typeCommand({ dir, env }, name: string, text: string) {
  const server = await Server.startVersion2('opencode', { folder: dir, env, mark: randomUUID() });
  await server.inquire(async () => {
    await server.call('GET', '/api/agent');
    const { data: commands } = await server.call('GET', '/api/command');
    expect(commands.map((command) => command.name)).toEqual(
      expect.arrayContaining(SKILLS.map((skill) => `aweek-${skill.name}`)),
    );
    const { data: session } = await server.call('POST', '/api/session', { title: 'Hiring' });
    await server.call('POST', `/api/session/${session.id}/command`, { name, text });
    await server.call('POST', `/api/experimental/session/${session.id}/wait`);
  });
}

test.each(ALL_CLIS)('in %s, the hire skill sets a new project up, remembers a no, and hires', async (host) => {
  const box = await owner(host);
  const withApostrophe = (command: string) => command.replace('plain release notes', 'the team\\u0027s $5 notes');
  box.model.script = steps(
    follow('setup init'),
    follow('setup decline'),
    follow('hire create', withApostrophe),
    'Hired.',
  );
  if (host === 'claude') await box.host('--plugin-dir', packageRoot, '-p', '/aweek:hire a writer of notes');
  else {
    const elsewhere = join(box.root, 'elsewhere');
    fs.mkdirSync(elsewhere);
    skipPluginInstall(box.path('.opencode'));
    await box.cli(['setup', '--no-heartbeat'], { cwd: elsewhere });
    if (host === 'opencode') await box.host('run', '--command', 'aweek-hire', 'a', 'writer', 'of', 'notes');
    else await typeCommand(box, 'aweek-hire', 'a writer of notes');
  }

  const last = box.model.requests.findLast(({ tools }) => tools.length > 0);
  expect(last?.prompts.join('\n')).toContain('a writer of notes');
  expect(last?.prompts.join('\n')).toContain(host === 'claude' ? '/aweek:plan' : '/aweek-plan');
  expect(JSON.parse(last?.results[0]?.text ?? '')).toMatchObject({
    runner: runnerOf(host),
    ask: ['heartbeat', 'hire'],
  });
  expect((await box.aweek.summary.agent({ agent: 'writer' })).identity).toMatchObject({
    path: box.path(host === 'claude' ? '.claude/agents/writer.md' : '.opencode/agent/writer.md'),
    systemPrompt: "You write short, the team's $5 notes.",
  });
  expect([(await box.aweek.setup.init()).ask, box.tools.calls()]).toEqual([[], []]);
});

test.each(ALL_CLIS)('in %s, the handoff skill gives an agent the branch and its uncommitted work', async (host) => {
  const box = await owner(host);
  const git = makeRepository(box);
  skipPluginInstall(box.path('.opencode'));
  await box.cli(['setup', '--no-heartbeat']);
  await box.hire('writer');
  await box.aweek.manage.pause({ agent: 'writer' });
  box.write('README.md', 'Half done\n');
  box.model.script = steps(follow('delegate-task handoff'), 'Handed off.');
  if (host === 'claude') await box.host('--plugin-dir', packageRoot, '-p', '/aweek:handoff writer');
  else if (host === 'opencode') await box.host('run', '--command', 'aweek-handoff', 'writer');
  else await typeCommand(box, 'aweek-handoff', 'writer');

  const { task } = JSON.parse(box.model.requests.findLast(({ tools }) => tools.length > 0)?.results[0]?.text ?? '');
  expect(await box.task(task.id)).toMatchObject({ agent: 'writer', prompt: expect.stringContaining('semicolons') });
  expect(git(box.dir, 'show', `${task.startsFrom.commit}:README.md`)).toBe('Half done');
  expect(git(box.dir, 'status', '--porcelain', 'README.md')).toBe('M README.md');
});

test("Claude Code lets every skill's commands through under the skill's own grant, and nothing else", async () => {
  const box = await owner('claude');
  fs.rmSync(box.program);
  fs.writeFileSync(box.program, '#!/bin/sh\necho ran\n', { mode: 0o755 });
  const commands = [...new Set(SKILLS.flatMap(({ text }) => commandsIn(text))), 'node -e 0'];
  box.model.script = steps({ calls: commands.map(bash) }, 'Done.');
  await box.host('--plugin-dir', packageRoot, '--settings', '{"disableAllHooks":true}', '-p', '/aweek:plan');
  const results = box.model.requests.at(-1)?.results ?? [];
  expect(commands.filter((_, index) => !results[index]?.text.startsWith('ran'))).toEqual(['node -e 0']);
});

test('OpenCode finds every skill, as aweek-<name>', async () => {
  const box = await owner('opencode');
  await box.cli(['setup', '--no-heartbeat']);
  await box.host('run', 'Hello');
  const { system } = await box.model.requested(({ tools }) => tools.length > 0);
  const offered = Array.from(system.matchAll(/<name>(aweek-.*?)<\/name>/g), ([, name]) => name);
  expect(offered.sort()).toEqual(SKILLS.map(({ name }) => `aweek-${name}`).sort());
});
