// The README's commands, line by line, from a fresh clone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newcomer } from '../test/install/newcomer.ts';
import { deliverablesIn } from '../test/support/sandbox.ts';
import { aweekTool, steps, writeFile } from '../test/support/scripted-model.ts';

const read = (path: string) => readFileSync(join(import.meta.dirname, '..', path), 'utf8');

test('the README takes a newcomer from a clone to a finished task', async () => {
  const blocks = [...read('README.md').matchAll(/^```sh\n(.*?)\n```/gms)].map(([, lines]) => lines.split('\n'));
  expect(blocks).toHaveLength(3);
  const [[start, runTests], install, firstAgent] = blocks;
  const user = await newcomer();
  const inClone = (line: string) => user.sh(`cd ${user.repository} && ${line}`);

  expect(await inClone(start)).toMatch(/the\smodel is a script[\s\S]*It answered with 5 agents/);
  expect(read('.ci/run').split('\n')).toContain(runTests);
  for (const line of install) await inClone(line);

  user.model.script = steps(
    ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/page.md`, 'It is empty.')] }),
    aweekTool('report', { outcome: 'done', summary: 'The page is written.' }),
    'Done.',
  );
  let shown = '';
  // With no terminal, --yes gives the answers. Setup's offer of the heartbeat stays open for the last line.
  for (const line of firstAgent) shown += await user.sh(line === 'aweek setup' ? line : `${line} --yes`);
  expect(shown).toMatch(/The page is written\.[\s\S]*page\.md/);
  const { agents, heartbeat } = await user.exec('summary team');
  expect([agents[0].tasks.completed, heartbeat.scheduler]).toEqual([1, 'cron']);
  await user.sh('aweek teardown all --yes');
});
