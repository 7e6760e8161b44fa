import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findOnPath } from '../../src/process/path.ts';
import { missingForSandbox } from '../sandbox/available.mjs';
import { makeRepository } from '../support/repository.ts';
import { deliverablesIn, type Sandbox, sandbox } from '../support/sandbox.ts';
import { report, type Script, steps, writeFile } from '../support/scripted-model.ts';

const SUNDAY = '2026-05-31T12:00+02:00';

const delivers = (file: string): Script =>
  steps(
    ({ prompt }) => ({ calls: [writeFile(join(deliverablesIn(prompt), file), 'Text.')] }),
    report('done', `Wrote ${file}.`),
    'Done.',
  );

async function maintainer() {
  const box = await sandbox({ now: SUNDAY });
  // Outside the sandbox, the check would write to the checkout.
  const manifest = { scripts: { test: `touch ${box.path('escaped')}; grep -q 1.0.1 versions.txt` } };
  makeRepository(box, { 'package.json': JSON.stringify(manifest), 'versions.txt': 'tiny 1.0.0\n' });
  box.write('../tools/gh', '#!/bin/sh\n[ "$1 $2" = "issue list" ] || exit 2\ncat "$(dirname "$0")/issues"\n');
  box.write('../tools/issues', '');
  chmodSync(box.path('../tools/gh'), 0o755);
  box.env.PATH = `${box.path('../tools')}:${box.env.PATH}`;
  const { stdout } = await box.cli(['hire', '--template', 'maintainer', '--yes']);
  for (const part of ['gh issue list', 'npm test', 'registry.npmjs.org', 'Hired maintainer.'])
    expect(stdout).toContain(part);
  return box;
}

async function tickAt(box: Sandbox, time: string) {
  box.moveClock(time);
  await box.tick();
}

test.for(['caretaker', 'maintainer', 'newsroom', 'researcher', 'writer'])(
  'the %s is exported whole, with nothing taken for a secret',
  async (starter) => {
    const box = await sandbox();
    await box.cli(['hire', '--template', starter, '--yes']);
    const { stdout } = await box.cli(['export', 'team']);
    expect(stdout).toMatch(/Exported \d agents? and [23] routines/);
    expect(stdout).not.toContain('[secret]');
  },
);

test('a check that only names files is not called a command', async () => {
  const box = await sandbox();
  const { stdout } = await box.cli(['hire', '--template', 'newsroom', '--yes']);
  expect(stdout).toContain('+ verify: files: article.md');
  expect(stdout).not.toContain('runs a command');
});

test('the newsroom passes one story from desk to desk, under a prefix too', async () => {
  const box = await sandbox({ now: SUNDAY });
  const { stdout } = await box.cli(['hire', 'news', '--template', 'newsroom', '--yes']);
  expect(stdout).toContain('Hired news-columnist, news-editor, news-reporter.');
  const files = { reporter: 'notes.md', columnist: 'draft.md', editor: 'article.md' };
  box.model.script = (request) => delivers(files[/You are the (\w+) in a newsroom/.exec(request.system)[1]])(request);
  await tickAt(box, '2026-06-01T07:01+02:00');

  const prompts = box.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt);
  expect(prompts).toHaveLength(3);
  expect(prompts[1]).toContain('Wrote notes.md.');
  for (const part of ['Wrote notes.md.', 'Wrote draft.md.']) expect(prompts[2]).toContain(part);
  expect((await box.aweek.summary.team()).agents.map(({ tasks }) => tasks.verified)).toEqual([1, 1, 1]);
});

test('the maintainer triages each issue once', async () => {
  const box = await maintainer();
  box.model.script = delivers('triage.md');
  box.write('../tools/issues', '{"key":7,"title":"It crashes"}\n');
  await tickAt(box, '2026-05-31T13:05+02:00');
  await tickAt(box, '2026-05-31T14:05+02:00');
  expect(box.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('It crashes'),
  ]);
  expect((await box.aweek.summary.team()).agents[0].tasks.verified).toBe(1);
});

test.skipIf(missingForSandbox())(
  'the maintainer bumps a dependency on a branch, whose tests run in the sandbox',
  async () => {
    const box = await maintainer();
    box.write('../home/.nvm/versions/node/v20.0.0/bin/.keep', '');
    const bin = join(box.home, '.nvm/versions/node/v20.0.0/bin');
    symlinkSync(findOnPath('npm', process.env), join(bin, 'npm'));
    box.env.PATH = `${bin}:${box.env.PATH}`;
    // The sandbox hides the file that moves the clock, which only aweek itself needs.
    box.write('.aweek/agents/maintainer/.env', 'NODE_OPTIONS=\nnpm_config_update_notifier=false\n');
    box.model.script = steps(writeFile('versions.txt', 'tiny 1.0.1\n'), report('done', 'Bumped tiny.'), 'Done.');
    await tickAt(box, '2026-06-02T06:01+02:00');

    const { taskId } = (await box.aweek.inbox.list()).items.find(({ kind }) => kind === 'change');
    expect(await box.task(taskId)).toMatchObject({ title: 'Bump the dependencies', verified: true });
    expect((await box.aweek.results.show({ id: taskId })).change.diff).toContain('+tiny 1.0.1');
    expect([box.read('versions.txt'), existsSync(box.path('escaped'))]).toEqual(['tiny 1.0.0\n', false]);
  },
);
