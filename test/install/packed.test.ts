// The main job from the packed install, on every CLI. `.ci/run` repeats it on each Node.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';
import { ALL_CLIS } from '../support/hosts.ts';
import { newcomer } from './newcomer.ts';

test.each(ALL_CLIS)(`on Node ${process.versions.node} and %s`, async (cli) => {
  const user = await newcomer(cli);
  await user.sh(`cd ${packageRoot} && npm pack --ignore-scripts --pack-destination ${user.home}`);
  await user.sh(`npm install --global ${user.home}/aweek-*.tgz`);
  await user.planNotes();
  await user.sh('aweek heartbeat --wait');
  const { runs } = await user.exec('runs list');
  expect(runs).toMatchObject([{ outcome: 'completed', summary: 'Wrote it', files: ['notes.md'], tokens: 330 }]);
  expect(readFileSync(join(user.project, 'notes.md'), 'utf8')).toBe('Shipped.');
});
