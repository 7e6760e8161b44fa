import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { atTerminal, ENTER, refused, type } from '../cli/typing.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const NOTES = 'team/agents/writer/routines/notes.md';
const WRITER = 'team/agents/writer/agent.md';
const change = (box: Sandbox, path: string, from: string, to: string) => {
  expect(box.read(path)).toContain(from);
  box.write(path, box.read(path).replace(from, to));
};
const stored = (box: Sandbox) => JSON.parse(box.read('.aweek/agents/writer/routines.json')).routines;
const exportTeam = (box: Sandbox) => box.aweek.team.export({ folder: box.path('team') });
const applyTeam = (box: Sandbox, more = {}) =>
  box.aweek.team.apply({ source: box.path('team'), confirmed: true, ...more });

async function smallTeam(routine = {}) {
  const box = await sandbox();
  await box.hire('writer', { access: 'read' });
  await box.aweek.routines.add({ agent: 'writer', title: 'Notes', prompt: 'Write.', every: '1h', ...routine });
  await exportTeam(box);
  return box;
}

test('export, apply and export again give the same files, with no state, secret or local path', async () => {
  const local = { pingUrl: 'https://ping.example/9f8e7d', notifyCommand: 'send-it' };
  const box = await sandbox({ config: { ...local, worktreeSetup: 'npm ci', maxRunSec: 60 } });
  for (const slug of ['writer', 'editor']) await box.hire(slug);
  mkdirSync(join(box.home, 'shared'), { recursive: true });
  const powers = {
    allow: ['npm test *'],
    readPaths: [join(box.home, 'shared')],
    reviewer: 'editor',
    weeklyUsdLimit: 2.5,
  };
  await box.aweek.manage.configure({ agent: 'writer', ...powers, confirmed: true });
  box.write('.aweek/agents/writer/.env', 'SHOP_TOKEN=bluebird-7\n');
  box.write('.aweek/agents/writer/plan.md', '# Goals\n\nUse bluebird-7.\n');
  const add = async (agent: string, more: object) =>
    (await box.aweek.routines.add({ agent, title: 'Notes', prompt: 'Write.\r\n---\nWell. ', ...more })).routine.id;
  const first = await add('writer', {
    when: 'every weekday at 9',
    gate: `${box.dir}/new.sh\necho "done"`,
    watch: true,
  });
  await add('writer', { rrule: 'FREQ=WEEKLY;INTERVAL=2;BYDAY=MO', timeZone: 'Asia/Tokyo', priority: 'high' });
  await add('writer', {
    title: '要約',
    cron: '*/5 * * * *',
    verify: { command: 'curl -u ann:hunter22 x', files: ['a.md'] },
  });
  const last = await add('editor', { after: [first] });
  await box.aweek.config.edit({ key: 'slackResults', value: [last], confirmed: true });
  await box.aweek.manage.pause({ agent: 'editor' });

  expect(await type(box, 'export team/')).toContain('Exported 2 agents and 4 routines');
  const files = box.snapshot('team');
  const all = Object.keys(files).map(box.read).join('\n');
  expect(all).not.toMatch(/bluebird|hunter22|ping\.example|send-it|routine-[\da-f]|pause|hiredAt|mark/);
  expect(all).not.toContain(box.root);
  expect(box.read('team/agents/editor/routines/notes.md')).toBe(
    '---\ntitle: Notes\nafter:\n  - writer/notes\n---\n\nWrite.\n---\nWell.\n',
  );
  const before = box.snapshot();
  expect(await type(box, 'apply team/')).toBe('There is nothing to change.\n');
  expect(box.snapshot()).toEqual(before);

  const other = await sandbox({ timeZone: 'UTC', config: { notifyCommand: 'true' } });
  mkdirSync(join(other.home, 'shared'), { recursive: true });
  const applied = await other.cli(['apply', box.path('team'), '--yes']);
  expect(applied.stdout).toContain('writer/routine is paused');
  await type(other, 'export team');
  expect(other.snapshot('team')).toEqual(files);
  expect(await type(other, 'apply team')).toBe('There is nothing to change.\n');
  expect(stored(other).map(({ gate }) => gate)).toContain(`${other.dir}/new.sh\necho "done"`);
  const [follower] = (await other.aweek.routines.list({ agent: 'editor' })).routines;
  expect(JSON.parse(other.read('.aweek/config.json'))).toMatchObject({
    notifyCommand: 'true',
    slackResults: [follower.id],
  });
});

test('apply shows commands and wider access in full, asks, and applies only what it showed', async () => {
  const box = await smallTeam();
  const long = `echo ${'x'.repeat(300)}`;
  change(box, NOTES, 'every: 1h', `every: 1h\ngate: "${long}\\u001b[2K\\r\\u200bok"`);
  change(box, WRITER, 'access: read', 'access: shell\nallow: ["Bash(git push:*)"]');
  const before = box.snapshot();
  const { code, stdout, stderr } = await box.cli(['apply', 'team']);
  expect(stdout).toContain(`! gate runs a command:\n  +   ${long}\\u001b[2K\\u000d\\u200bok\n`);
  expect(stdout).toContain('! access widens access or spend:\n  -   read\n  +   shell\n');
  expect(stdout).toContain('  +   git push *\n');
  expect([code, stderr]).toEqual([1, expect.stringContaining('--yes')]);
  await expect(applyTeam(box, { confirmed: false })).rejects.toThrow(long);
  expect((await box.cli(['apply', 'team', '--dry-run', '--yes'])).stdout).toContain('Nothing was changed');
  expect(box.snapshot()).toEqual(before);

  const asking = atTerminal(box, 'apply team');
  await asking.on('Yes');
  change(box, NOTES, 'echo', 'touch');
  await asking.on('No', `y${ENTER}`);
  expect((await asking.done).screen).toContain('has changed since');
  expect(stored(box)[0].gate).toBeUndefined();
});

test('a routine keeps its id, mark and pause through a new title, file name or spelling', async () => {
  const box = await smallTeam();
  await box.aweek.routines.pause({ id: stored(box)[0].id });
  const [{ id, mark, start, pause }] = stored(box);
  change(box, NOTES, 'title: Notes\nevery: 1h', 'title: Minutes\nevery: 60 minutes');
  expect((await applyTeam(box)).changes).toMatchObject([{ action: 'change', fields: [{ field: 'title' }] }]);
  renameSync(box.path(NOTES), box.path('team/agents/writer/routines/hourly.md'));
  expect((await applyTeam(box)).notes).toEqual(['writer/hourly is the routine that was writer/notes.']);
  expect(stored(box)).toMatchObject([{ id, mark, start, pause, title: 'Minutes' }]);

  change(box, 'team/agents/writer/routines/hourly.md', 'every: 60 minutes', 'rrule: freq=daily');
  await applyTeam(box);
  expect(stored(box)).toMatchObject([{ id, rrule: 'FREQ=DAILY' }]);
  expect((await applyTeam(box)).changes).toEqual([]);
});

test('what the files lack is kept and named, and --prune removes only routines', async () => {
  const box = await smallTeam();
  await box.hire('scout');
  await box.aweek.routines.add({ agent: 'scout', title: 'Look', prompt: 'Look.', every: '1d' });
  rmSync(box.path(NOTES));
  expect(await type(box, 'apply team')).toMatch(/Agents .* stay as they are: scout.*Routines .*: writer\/notes/s);
  expect(await type(box, 'apply team --prune --yes')).toContain('Remove routine writer/notes');
  expect((await box.aweek.routines.list()).routines.map(({ title }) => title)).toEqual(['Look']);
});

test.each([
  [NOTES, 'every: 1h', 'evry: 1h', /notes\.md: "evry" is not a known field\. Did you mean "every"/],
  [NOTES, 'every: 1h', 'cron: 61 * * * *', /notes\.md: .*cannot be a routine's schedule/],
  [NOTES, 'every: 1h', 'after: note', /notes\.md: There is no routine "writer\/note"/],
  [NOTES, 'every: 1h', 'after: notes', /notes\.md: it follows itself/],
  [NOTES, 'run --token', 'walk --token', /notes\.md: .*would replace the secret/],
  [WRITER, 'access: read', 'reviewer: nobody', /agent\.md: There is no agent "nobody"/],
  ['team/settings.yaml', 'runner:', 'notifyCommand: x\nrunner:', /"notifyCommand" stays on each machine/],
])('a flaw in %s (%s to %s) changes nothing', async (path, from, to, flaw) => {
  const box = await smallTeam({ gate: './run --token hunter22' });
  cpSync(box.path(WRITER), box.path('team/agents/author/agent.md'));
  change(box, path, from, to);
  const before = box.snapshot();
  await expect(applyTeam(box)).rejects.toThrow(flaw);
  expect(box.snapshot()).toEqual(before);
});

test("a new prompt keeps the identity file's other fields, and leaves a shared file alone", async () => {
  const box = await smallTeam();
  box.write('.claude/agents/writer.md', '---\nname: writer\ndescription: Old\ncolor: red\n---\nOld.');
  box.write('../home/.claude/agents/scout.md', '---\nname: scout\ndescription: Mine\n---\nMine.');
  box.write('team/agents/scout/agent.md', '---\ndescription: Ours\n---\nOurs.');
  await applyTeam(box);
  expect(box.read('.claude/agents/writer.md')).toBe(
    '---\nname: writer\ncolor: red\ndescription: "The writer"\n---\n\nYou are writer.\n',
  );
  expect(box.read('.claude/agents/scout.md')).toContain('Ours.');
  expect(box.read('../home/.claude/agents/scout.md')).toContain('Mine.');
  expect((await applyTeam(box)).changes).toEqual([]);
});

test('apply shows the prompt of a subagent that it would overwrite, and names the limits that it does not take', async () => {
  const box = await smallTeam();
  box.write('.claude/agents/scout.md', '---\nname: scout\ndescription: Mine\ntools: Read\n---\nMy own words.');
  box.write('team/agents/scout/agent.md', '---\ndescription: Ours\n---\nOurs.');
  const shown = await type(box, 'apply team --dry-run');
  expect(shown).toMatch(/- description: Mine[\s\S]*- +My own words\.\n +\+ +Ours\./);
  expect(shown).toMatch(/aweek\s+hire\s+scout\s+--refresh/);
  await expect(applyTeam(box, { confirmed: false })).rejects.toThrow('scout.md is rewritten');
});

test('export removes what the team has lost, spares other files, and asks before it drops an edit', async () => {
  const box = await smallTeam();
  box.write('team/README.md', 'Ours');
  await box.aweek.routines.remove({ id: stored(box)[0].id, confirmed: true });
  expect(await exportTeam(box)).toMatchObject({ written: [], removed: ['agents/writer/routines/notes.md'] });
  change(box, WRITER, 'You are', 'You were');
  expect(await refused(box, 'export team')).toContain('agents/writer/agent.md');
  await type(box, 'export team --yes');
  expect([box.read(WRITER), box.read('team/README.md')]).toEqual([expect.stringContaining('You are'), 'Ours']);
});

test('a pipeline can be turned round, and loses no stage that another follows', async () => {
  const box = await smallTeam();
  const check = 'team/agents/writer/routines/check.md';
  box.write(check, '---\ntitle: Check\nafter: notes.md\n---\nCheck.');
  await applyTeam(box);
  const [notes, checking] = stored(box);
  change(box, check, 'after: notes.md', 'every: 1d');
  change(box, NOTES, 'every: 1h', 'after: [check]');
  await applyTeam(box);
  expect(stored(box)).toMatchObject([{ id: notes.id, after: [checking.id] }, { every: '1d' }]);
  rmSync(box.path(check));
  await expect(applyTeam(box, { prune: true })).rejects.toThrow('writer/notes follows it');
});

test('export leaves out what no other project could apply', async () => {
  const box = await smallTeam();
  const [{ id }] = stored(box);
  await box.aweek.routines.add({ agent: 'writer', title: 'Check', prompt: 'Check.', after: [id] });
  await box.aweek.config.edit({ key: 'notifyResults', value: [id, 'writer'], confirmed: true });
  await box.aweek.routines.remove({ id, confirmed: true });
  expect(await exportTeam(box)).toMatchObject({
    routines: 0,
    notes: [expect.stringContaining('writer/check is left out')],
  });
  expect(box.read('team/settings.yaml')).toContain('notifyResults:\n  - writer\n');
});

test('an identity file that cannot be written undoes the others, and all the rest', async () => {
  const box = await smallTeam();
  change(box, WRITER, 'You are', 'You were');
  box.write('team/agents/zed/agent.md', '---\nrunner: opencode\n---\nYou are zed.');
  symlinkSync('nowhere', box.path('.opencode'));
  const before = box.snapshot();
  await expect(applyTeam(box)).rejects.toThrow('.opencode');
  expect(box.snapshot()).toEqual(before);
});
