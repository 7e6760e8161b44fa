import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { json, offered, refused, type, wordsOf } from './typing.ts';

test('hire lists, adopts one, some or all, and creates', async () => {
  const box = await sandbox();
  for (const slug of ['one', 'two', 'three', 'code-reviewer'])
    box.write(`.claude/agents/${slug}.md`, `---\ndescription: ${'审查代码'.repeat(30)}\n---\nYou review.`);
  expect(await type(box, 'hire')).toMatch(/code-reviewer +project +no +审查/);
  expect(await refused(box, 'hire one tow')).toContain('Did you mean "two"?');
  expect(await type(box, 'hire "Code Reviewer"')).toContain('Hired code-reviewer.');
  expect(await type(box, 'hire one two --budget 500k --access READ')).toContain('Hired one, two.');
  expect(await json(box, 'hire --all')).toMatchObject({ hired: ['three'], skipped: ['code-reviewer', 'one', 'two'] });
  expect((await box.aweek.summary.agent({ agent: 'two' })).settings).toMatchObject({
    weeklyTokenLimit: 500_000,
    access: 'read',
  });

  box.write('.claude/agents/broken.md', Buffer.from([0xff, 0xfe]));
  expect(await refused(box, 'hire broken')).toContain('broken.md: is not UTF-8');
  expect(await refused(box, 'hire Writer --prompt Hi')).toContain('needs a --description');
  box.write('prompt.md', '\ufeffYou write.\r\nBriefly.\r\n');
  await type(box, 'hire Release Writer --description Writes --prompt-file prompt.md');
  expect((await box.aweek.summary.agent({ agent: 'release-writer' })).identity?.systemPrompt).toBe(
    'You write.\nBriefly.',
  );
});

test("a starter's routines are shown before they are added", async () => {
  const box = await sandbox();
  const [hire] = offered(await type(box, 'hire --template'));
  const { routines } = await box.aweek.templates.show({ name: 'caretaker' });
  const { stdout, stderr } = await box.cli(wordsOf(hire).slice(1));
  for (const { title, when } of routines) expect(stdout).toContain(`${title}\nWhen     ${when}`);
  expect(stderr).toContain('Add --yes');
  expect((await box.aweek.summary.team()).agents).toEqual([]);

  await type(box, `${hire} --slug keeper --yes`);
  await type(box, 'hire --template Researcher --no-routines');
  expect((await box.aweek.routines.list()).routines.map(({ agent }) => agent)).toEqual(routines.map(() => 'keeper'));
  expect((await box.aweek.query.find()).slugs).toEqual(['keeper', 'researcher']);
});

test("agent changes settings, and what widens an agent's bounds needs a yes", async () => {
  const box = await sandbox();
  await Promise.all([box.hire('writer'), box.hire('lead')]);
  const settings = async () => (await box.aweek.summary.agent({ agent: 'writer' })).settings;
  expect(await refused(box, 'agent writer --access shell')).toContain('Add --yes');
  await type(box, 'agent Writer --budget 1.5M --usd-budget $5 --task-budget 200k --model sonnet --worktree');
  const shown = await type(box, 'agent writer --allow "npm test*" --allow make --deny "git push*" --trust lead -y');
  expect(shown).toMatch(/Allowed +npm test\*\n +make\nDenied +git push\*\nTrusts +lead\nBudget +1.5M tokens/);
  expect(await settings()).toMatchObject({
    weeklyUsdLimit: 5,
    taskTokenLimit: 200_000,
    model: 'sonnet',
    isolation: 'worktree',
  });

  expect(await refused(box, 'agent writer --drop mak -y')).toContain('"mak" is not on');
  await type(box, 'agent writer --drop make --untrust lead --model default --task-budget none --no-worktree -y');
  const { slug, hiredAt, ...left } = await settings();
  expect(left).toEqual({
    weeklyTokenLimit: 1_500_000,
    weeklyUsdLimit: 5,
    access: 'edit',
    allow: ['npm test*'],
    deny: ['git push*'],
    isolation: 'none',
  });
});

test('query filters by role, persona, status and budget, and the fixes that summary offers work', async () => {
  const box = await sandbox();
  await box.hire('spent', { weeklyTokenLimit: 100 });
  await box.hire('near', { weeklyTokenLimit: 130, description: 'Market research, 市场调研' });
  await box.hire('free', { weeklyTokenLimit: 0, systemPrompt: 'You love the Café Müller.' });
  await box.hire('lost');
  rmSync(box.path('.claude/agents/lost.md'));
  for (const agent of ['spent', 'near']) await box.plan(agent);
  await box.tick();
  await type(box, 'pause free --reason "Until the launch."');

  const slugs = async (filters: object) => (await box.aweek.query.find(filters)).slugs;
  expect(await slugs({})).toEqual(['free', 'lost', 'near', 'spent']);
  expect(await slugs({ role: 'RESEARCH, market.' })).toEqual(['near']);
  expect(await slugs({ role: '调研' })).toEqual(['near']);
  expect(await slugs({ role: 'cafe' })).toEqual([]);
  expect(await slugs({ keyword: 'cafe muller' })).toEqual(['free']);
  expect(await slugs({ status: ['active'] })).toEqual(['near']);
  expect(await slugs({ budget: 'near' })).toEqual(['near']);
  expect(await slugs({ budget: 'over' })).toEqual(['spent']);
  expect(await slugs({ budget: 'no-limit' })).toEqual(['free']);
  expect(await slugs({ budget: 'under', status: ['held', 'out-of-budget'] })).toEqual(['lost']);
  expect(await type(box, 'query --status paused,held --slugs')).toBe('free\nlost\n');
  expect(await type(box, 'query --budget near')).toMatch(/near +idle +110 of 130 +Market research/);

  const summary = await type(box, 'summary');
  expect(summary).toContain('free is paused. Until the launch.');
  const [resume, rehire, topUp] = offered(summary);
  expect(await refused(box, topUp)).toContain('This lets it spend 100 more tokens');
  for (const line of [resume, `${rehire} --description Found --prompt Back`, `${topUp} --budget 2M --yes`])
    await type(box, line);
  expect(await slugs({ status: ['active'] })).toEqual(['free', 'lost', 'near', 'spent']);
});

test('delete asks first, and keeps the identity unless told', async () => {
  const box = await sandbox();
  await Promise.all([box.hire('one'), box.hire('two')]);
  expect(await refused(box, 'delete one')).toContain('This deletes one with its plans');
  expect(await refused(box, 'delete tow')).toContain('Did you mean "two"?');
  await type(box, 'delete one --yes');
  await type(box, 'delete two --identity --yes');
  expect((await box.aweek.summary.team()).agents).toEqual([]);
  expect(['one', 'two'].map((slug) => existsSync(box.path(`.claude/agents/${slug}.md`)))).toEqual([true, false]);
});

test('config takes amounts and lengths of time as people write them', async () => {
  const box = await sandbox();
  expect(await refused(box, 'config timezon UTC')).toContain('Did you mean "timeZone"?');
  expect(await refused(box, 'config maxRunSec 1h')).toContain('from 1800 (30 min) to 3600 (60 min)');
  expect(await refused(box, 'config maxConcurrentRuns many -y')).toContain('from 1 to 32');
  for (const change of ['staleTaskWindowMs 2d', 'teamtokenlimit 10M', 'planningTime default'])
    await type(box, `config ${change} -y`);
  expect(await type(box, 'config')).toMatch(
    /staleTaskWindowMs +172800000 \(2 days\) +86400000[\s\S]*teamTokenLimit +10000000 \(10M\)/,
  );
  expect(await json(box, 'config planningTime')).toMatchObject({ value: 'fri 16:00' });
});
