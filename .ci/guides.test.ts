// The two guides' commands, block by block, with a scripted model and a moved clock.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findOnPath } from '../src/process/path.ts';
import { wordsOf } from '../test/cli/typing.ts';
import { standInSchedulers } from '../test/service/schedulers.ts';
import { makeRepository } from '../test/support/repository.ts';
import { deliverablesIn, type Sandbox, sandbox } from '../test/support/sandbox.ts';
import { aweekTool, bash, type Call, report, type Script, steps, writeFile } from '../test/support/scripted-model.ts';

const MONDAY = '2027-01-11T08:00:00Z';
const PLACEHOLDER = 'task-1a2b3c4d5e6f';
const TASK_ID = /task-[0-9a-f]{12}|routine-[0-9a-f]{12}-[\w-]+/;

function blocksOf(page: string, language: string): string[] {
  const text = readFileSync(join(import.meta.dirname, '..', page), 'utf8');
  return [...text.matchAll(/^```(\w+)\n(.*?)\n```/gms)].flatMap(([, tag, lines]) => (tag === language ? lines : []));
}

/** Somebody who types a page's blocks in order, with the task's id that aweek printed last. */
function readerOf(page: string, box: Sandbox) {
  box.env.PATH = `${standInSchedulers(join(box.root, 'schedulers')).bin}:${box.env.PATH}`;
  const left = blocksOf(page, 'sh');
  let id = PLACEHOLDER;

  async function typeBlock(): Promise<string> {
    let shown = '';
    for (const line of left.shift().split('\n')) {
      // With no terminal, --yes gives the answers. Setup installs no heartbeat without it, so the test ticks.
      const [program, ...args] = wordsOf(line === 'aweek setup' ? line : `${line.replace(PLACEHOLDER, id)} --yes`);
      const { code, stdout, stderr } = await box.cli(args);
      expect({ program, code, stderr }, `${line}\n${stdout}`).toEqual({ program: 'aweek', code: 0, stderr: '' });
      id = TASK_ID.exec(stdout)?.[0] ?? id;
      shown += stdout;
    }
    return shown;
  }
  return { left, typeBlock };
}

const withoutIds = (text: string) => text.replace(/[0-9a-f]{7,}/g, 'ID');
const does = (call: Call, summary: string) => steps({ calls: [call] }, report('done', summary), 'Done.');

// The real Claude Code, since the stand-in cannot run a command in the sandbox.
test("a maintainer's week", async () => {
  const box = await sandbox({ host: 'claude', setUp: false, now: MONDAY });
  const npmFolder = join(box.home, '.nvm/versions/node/v20.0.0/bin');
  mkdirSync(npmFolder, { recursive: true });
  symlinkSync(findOnPath('npm', process.env), join(npmFolder, 'npm'));
  // A sandboxed command can read the folders on its PATH, and npm has to load the moved clock.
  box.env.PATH = `${npmFolder}:${box.env.PATH}:${join(import.meta.dirname, '../test/support')}`;
  makeRepository(box, {
    '.npmrc': 'update-notifier=false\n',
    'package.json': '{"scripts":{"test":"node test.js"},"dependencies":{"tiny":"4"}}\n',
    'price.js': 'exports.total = (price, count) => price + count;\n',
    'test.js': "require('assert').equal(require('./price').total(3, 4), 12);\n",
  });
  const { left, typeBlock } = readerOf('docs/guide-code.md', box);

  box.model.script = does(bash("sed -i 's/price + count/price * count/' price.js"), 'The total now multiplies.');
  expect(await typeBlock()).toContain('★ verified');
  const [sample] = blocksOf('README.md', 'text');
  expect(withoutIds(await typeBlock())).toContain(withoutIds(sample.replace(/^\$ .*\n/, '')));

  box.model.script = does(bash("sed -i '1i // Prices are in cents.' price.js"), 'It names the unit.');
  await box.tick();
  expect(box.read('price.js')).toContain('price + count');
  expect(await typeBlock()).toContain('Merged into');
  expect(box.read('price.js')).toMatch(/in cents[\s\S]*price \* count/);

  await typeBlock();
  box.model.script = does(bash(`sed -i 's/"4"/"5"/' package.json`), 'tiny is at 5.');
  box.moveClock('2027-01-12T07:00:00Z');
  await box.tick();
  expect(await typeBlock()).toMatch(/tiny is at 5[\s\S]*Discarded/);

  const tasks = [{ title: 'Cover refunds', prompt: 'Test the refunds.' }];
  box.model.script = steps(aweekTool('submit_plan', { note: 'Tests first.', tasks }), 'Done.');
  box.moveClock('2027-01-15T17:00:00Z');
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toContain('We stay on version 4');
  expect(await typeBlock()).toMatch(/1 of 2 results accepted[\s\S]*Approved 1 task[\s\S]*pending +.*Cover refunds/);
  expect(left).toEqual([]);
});

test("a newsletter's week", async () => {
  const box = await sandbox({ setUp: false, now: MONDAY });
  const { left, typeBlock } = readerOf('docs/guide-content.md', box);
  const writes = (text: string): Script =>
    steps(
      ({ prompt }) => ({
        calls: ['notes', 'draft', 'article'].map((name) => writeFile(`${deliverablesIn(prompt)}/${name}.md`, text)),
      }),
      report('done', 'Saved.'),
      'Done.',
    );

  box.model.script = writes('Why is bread dear?');
  expect((await typeBlock()).match(/★ verified/g)).toHaveLength(3);
  expect(await typeBlock()).toMatch(/Why is bread dear\?[\s\S]*Sent back/);
  box.model.script = writes('Flour costs a tenth more.');
  await box.tick();
  expect(await typeBlock()).toContain('Flour costs a tenth more.');

  box.moveClock('2027-01-13T10:00:00Z');
  await typeBlock();
  box.model.script = steps(aweekTool('ask_owner', { question: 'What does it cost?' }), 'Asked.');
  await box.tick();
  expect(await typeBlock()).toMatch(/What does it cost\?[\s\S]*Answered/);
  box.model.script = steps(report('done', 'Announced.'), 'Done.');
  await box.tick();

  box.model.script = writes('Butter is next.');
  box.moveClock('2027-01-18T08:00:00Z');
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toContain('Never open with a question');
  expect(box.model.requests.at(-1).prompt).toContain('small bakeries');
  expect(await typeBlock()).toMatch(/Butter is next\.[\s\S]*4 of 4 tasks done[\s\S]*You are away until Mon 2027-02-01/);
  expect(left).toEqual([]);
});
