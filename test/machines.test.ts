// Other machines as far as no database is needed. .ci/machines*.test.ts have the rest.
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refused, type } from './cli/typing.ts';
import { sandbox } from './support/sandbox.ts';
import { bash, report, reportsDone, steps } from './support/scripted-model.ts';

test('with no database, work waits for its machine and says why, or falls to home', async () => {
  const box = await sandbox({ script: steps(bash('echo "[$AWEEK_DATABASE_URL]"'), report('done', 'Done.'), 'Done.') });
  await box.hire('writer', { access: 'shell' });
  expect(await refused(box, 'agent writer --machines mac')).toContain('through the database to mac');
  await type(box, 'agent writer --machines mac --yes');
  const id = await box.plan('writer');
  await box.tick();
  expect(await type(box, `why ${id}`)).toMatch(/No database is named.*spends no attempt.*→ aweek machines connect/s);
  expect(await type(box, 'summary')).toContain('held');
  expect((await box.cli(['doctor'])).stdout).toContain('No database is named');

  box.env.AWEEK_DATABASE_URL = `postgres://owner:hunter2-hunter2@/aweek?host=${box.root}`;
  expect(await type(box, 'agent writer --machines "Mac, home" --yes')).toMatch(/Machines +mac, then home/);
  expect(await type(box, 'machines')).toMatch(/mac +not seen +writer.*cannot be reached/s);
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed', attempts: 0 });
  expect(box.model.requests.at(-1).results[0].text).toBe('[]');
  expect(await refused(box, 'machines connect')).toMatch(/^The database cannot be reached(?!.*hunter2)/s);
  expect(await type(box, 'agent writer --machines home')).not.toContain('Machines');
});

test('a project that names no other machine loads none of their code', async () => {
  const box = await sandbox({ script: reportsDone });
  await box.hire('writer');
  const [probe, loaded] = [join(box.root, 'probe.cjs'), join(box.root, 'loaded')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').appendFileSync(${JSON.stringify(loaded)}, Object.keys(require.cache).join('\\n') + '\\n'))`,
  );
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(probe)}`;
  const hasLoadedIt = () =>
    [...new Set(readFileSync(loaded, 'utf8').trim().split('\n'))].some((file) =>
      /FROM aweek\.(machines|messages)|aweek_queue/.test(readFileSync(file, 'latin1')),
    );
  await box.plan('writer');
  await box.tick();
  expect(await type(box, 'machines')).toContain('aweek work --name');
  expect([box.model.requests.length, hasLoadedIt()]).toEqual([2, false]);
  await type(box, 'agent writer --machines mac --yes');
  await box.tick();
  expect(hasLoadedIt()).toBe(true);
});

test('a worker refuses a bad name, count or address, and a file that others can read', async () => {
  const box = await sandbox();
  expect(await refused(box, 'work --name home')).toContain("project's own machine");
  expect(await refused(box, 'work --name ../mac')).toContain('lowercase letters');
  expect(await refused(box, 'work --name mac --slots 0')).toContain('from 1 to 32');
  expect(await refused(box, 'work --name mac')).toContain('aweek machines connect');
  const file = join(box.home, '.local/share/aweek/database-url');
  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, 'mysql://owner:hunter2@db/aweek\n');
  chmodSync(file, 0o644);
  expect(await refused(box, 'work --name mac')).toContain('chmod 600');
  chmodSync(file, 0o600);
  expect(await refused(box, 'work --name mac')).toMatch(/is not a PostgreSQL address(?!.*hunter2)/s);
});
