// Results as the dashboard reads them: all of them, and at any moment.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryWithCoder } from './rig.ts';

test('the list counts and pages by state, and knows at once what plain git has decided', async () => {
  const box = await repositoryWithCoder();
  const [kept, deleted] = [await box.change('echo 1 > c.txt'), await box.change('echo 2 > d.txt')];
  await box.plan('coder', { runAt: box.inMinutes(60) });
  box.git('branch', '-D', `aweek/coder/${deleted}`);

  const { results, counts } = await box.aweek.results.list({ states: ['discarded', 'accepted'] });
  expect(results).toMatchObject([{ id: deleted, state: 'discarded', size: '1 file changed, 1 insertion(+)' }]);
  expect(counts).toEqual({ revising: 0, 'in-review': 0, ready: 1, accepted: 0, discarded: 1 });
  const pages = await Promise.all([0, 1, 2].map((offset) => box.aweek.results.list({ offset, limit: 1 })));
  expect(pages.flatMap((page) => page.results.map(({ id }) => id)).sort()).toEqual([kept, deleted].sort());
  await expect(box.aweek.results.list({ agent: 'nobody' })).rejects.toThrow('There is no agent "nobody"');
});

test('a change still shows if its worktree is removed while it is being read', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt');
  const { folder } = await box.aweek.tasks.open({ id });
  const git = execFileSync('/bin/sh', ['-c', 'command -v git'], { env: box.env, encoding: 'utf8' }).trim();
  const tools = join(box.root, 'tools');
  mkdirSync(tools);
  const script = `#!/bin/sh\n'${git}' "$@"; code=$?\n[ "$PWD" = '${folder}' ] && rm -rf '${folder}'\nexit $code\n`;
  writeFileSync(join(tools, 'git'), script, { mode: 0o755 });
  box.env.PATH = `${tools}:${box.env.PATH}`;
  expect((await box.show(id)).change.diff).toContain('+more');
});
