import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { listOperations } from '../src/skills/registry.ts';
import { sandbox } from './support/sandbox.ts';

const add = (task = {}) => ({ op: 'add', task: { title: 'Write', prompt: 'Write.', ...task } });
const identity = (description: string) => `---\ndescription: ${description}\n---\nWork.`;

test('every input schema is valid JSON Schema, and every destructive operation takes `confirmed`', async () => {
  const ajv = new Ajv({ strictSchema: true, strictTypes: false, discriminator: true, keywords: ['expected'] });
  for (const { operation } of await listOperations()) {
    ajv.compile(operation.input);
    if (operation.effect === 'destructive') expect(operation.input.properties).toHaveProperty('confirmed');
  }
});

test('the built library exports the typed operations and the zone helpers', async () => {
  const box = await sandbox();
  const library = await import('../dist/lib/index.js');
  expect(Object.keys(library).sort()).toEqual([
    'AweekError',
    'createAweek',
    'currentWeekKey',
    'localDayOffset',
    'localHour',
    'localParts',
    'localWallClockToUtc',
    'mondayOfWeek',
    'parseLocalWallClock',
  ]);
  const aweek = library.createAweek({ projectDir: box.dir, env: box.env });
  expect((await aweek.calendar.week()).week).toBe(library.currentWeekKey('Europe/Berlin'));
  await expect(aweek.manage.pause({ agent: 'nobody' })).rejects.toBeInstanceOf(library.AweekError);
});

test('bad input names the cause and the mend, and writes nothing', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const before = box.snapshot();
  const adjust = (...changes) => ['plan', 'adjust', { agent: 'writer', changes: [add(), ...changes] }];
  const cases = [
    [['manage', 'pause', { agent: 'writter' }], /no agent "writter"\. Did you mean "writer"/],
    [
      ['hire', 'create', { name: 'x', slug: '../x', description: 'x', systemPrompt: 'x' }],
      /"slug" must be lowercase letters/,
    ],
    [['hire', 'create', { name: '作家', description: 'x', systemPrompt: 'x' }], /No slug can be made/],
    [['hire', 'create', { name: 'Writer', description: 'x', systemPrompt: 'x' }], /hired already/],
    [['hire', 'adopt', { slugs: ['ghost'] }], /no subagent "ghost"/],
    [adjust(add({ week: '2027-W99' })), /no week 2027-W99/],
    [adjust(add({ week: '2027-W53' })), /no week 2027-W53/],
    [adjust(add({ prompt: ' \n' })), /"changes\[1\]\.task\.prompt" must be text that is not empty/],
    [adjust(add({ prompt: 'x'.repeat(100_001) })), /longer than the limit of 100000/],
    [adjust(add({ runat: '2027-01-04T09:00' })), /not a known field\. Did you mean "runAt"/],
    [adjust(add({ runAt: '2027-02-30T09:00' })), /not on the calendar/],
    [adjust(add({ runAt: '2027-01-04T09:00', week: '2027-W02' })), /lies in 2027-W01/],
    [adjust(add({ priority: 'urgent' })), /one of critical, high, medium, low/],
    [adjust(add({ verify: {} })), /names no command and no file/],
    [adjust({ op: 'rename' }), /"op" is add, update or remove/],
    [adjust({ op: 'remove', id: 'task-missing' }), /no task "task-missing"/],
    [['plan', 'approve', { agent: 'writer', week: '2099-W01' }], /no draft for 2099-W01/],
    [['config', 'edit', { key: 'timeZone', value: 'Mars/Olympus', confirmed: true }], /not a time zone/],
    [['config', 'edit', { key: 'timeZone', value: null, confirmed: true }], /timeZone has no default/],
    [['config', 'edit', { key: 'heartbeatIntervalSec', value: 5, confirmed: true }], /from 60 to 86400/],
    [['config', 'edit', { key: 'timezon', value: 'UTC', confirmed: true }], /Did you mean "timeZone"/],
    [['config', 'edit', { key: 'timeZone', value: 'UTC' }], /needs confirmation/],
    [['manage', 'topUp', { agent: 'writer' }], /needs confirmation/],
    [['manage', 'delete', { agent: 'writer', confirmed: 'yes' }], /"confirmed" must be boolean/],
    [['manage', 'configure', { agent: 'writer', access: 'shell' }], /needs confirmation/],
    [['delegate-task', 'send', { to: 'writer', prompt: '' }], /not empty/],
  ];
  for (const [[module, name, input], message] of cases) {
    await expect(box.aweek[module][name](input)).rejects.toMatchObject({
      message: expect.stringMatching(message),
      hint: expect.stringMatching(/\w/),
    });
  }
  expect(box.snapshot()).toEqual(before);
});

test("a damaged file of runs is named in its agent's listing, and does not stop the team's", async () => {
  const box = await sandbox();
  await box.hire('writer');
  box.write('.aweek/agents/writer/runs/2026-01-07.json', '{');
  for (const week of [undefined, '2026-W02'])
    await expect(box.aweek.runs.list({ agent: 'writer', week })).rejects.toThrow('2026-01-07.json');
  for (const week of [undefined, '2026-W02'])
    expect(await box.aweek.runs.list({ week })).toMatchObject({
      runs: [],
      issues: [{ file: box.path('.aweek/agents/writer/runs/2026-01-07.json') }],
    });
});

test('the data folder is private and ignored, and a newer format is refused', async () => {
  const box = await sandbox();
  expect([statSync(box.path('.aweek')).mode & 0o777, box.read('.aweek/.gitignore')]).toEqual([0o700, '*\n']);
  box.write('.aweek/config.json', '{"formatVersion": 2}');
  await expect(box.aweek.summary.team()).rejects.toMatchObject({ code: 'ENEWER_FORMAT', hint: 'Upgrade aweek.' });
});

describe('hiring', () => {
  test("writes the identity to the runner's own folder, and never rewrites one that is there", async () => {
    const box = await sandbox();
    expect(await box.hire('Café Critic', { runner: 'opencode', description: 'Use when: "hungry"' })).toMatchObject({
      slug: 'cafe-critic',
      identity: 'created',
    });
    expect(box.read('.opencode/agent/cafe-critic.md')).toBe(
      '---\ndescription: "Use when: \\"hungry\\""\nmode: all\n---\n\nYou are Café Critic.\n',
    );
    box.write('.opencode/agents/mine.md', identity('Mine'));
    expect(await box.hire('mine')).toMatchObject({ identity: 'kept', path: box.path('.opencode/agents/mine.md') });
    expect([box.read('.opencode/agents/mine.md'), existsSync(box.path('.claude/agents/mine.md'))]).toEqual([
      identity('Mine'),
      false,
    ]);
    expect(box.read('.aweek/agents/mine/plan.md').match(/^## .*/gm)).toEqual([
      '## Long-term goals',
      '## Monthly plans',
      '## Strategies',
      '## Notes',
    ]);
  });

  test("discovers both hosts and scopes by precedence, adopts in bulk, and never deletes a user's identity", async () => {
    const box = await sandbox();
    mkdirSync(join(box.home, '.claude/agents'), { recursive: true });
    for (const name of ['shared', 'personal', 'geo-audit', 'oh-my-claudecode-planner'])
      writeFileSync(join(box.home, `.claude/agents/${name}.md`), identity('User'));
    box.write('.opencode/agent/shared.md', identity('Project'));
    box.write('.opencode/agent/both.md', identity('OpenCode'));
    box.write('.claude/agents/both.md', identity('Claude'));
    box.write('.claude/agents/Code Reviewer.MD', identity('Odd name'));
    box.write('.claude/agents/broken.md', '---\ndescription: never closed\n');
    await box.aweek.hire.adopt({ slugs: ['both'] });
    const { subagents, issues } = await box.aweek.hire.discover();
    expect(subagents.map(({ slug, scope, description, hired }) => [slug, scope, description, hired])).toEqual([
      ['both', 'project', 'Claude', true],
      ['code-reviewer', 'project', 'Odd name', false],
      ['personal', 'user', 'User', false],
      ['shared', 'project', 'Project', false],
    ]);
    expect(issues).toMatchObject([{ file: box.path('.claude/agents/broken.md') }]);
    expect(await box.aweek.hire.adopt({ all: true })).toMatchObject({
      hired: ['code-reviewer', 'personal', 'shared'],
      skipped: ['both'],
    });
    await box.aweek.config.edit({ key: 'ignoredSubagentPrefixes', value: 'oh-my-', confirmed: true });
    expect((await box.aweek.hire.discover()).subagents.map(({ slug }) => slug)).toContain('geo-audit');

    for (const agent of ['personal', 'shared'])
      await box.aweek.manage.delete({ agent, deleteIdentity: true, confirmed: true });
    expect([
      existsSync(join(box.home, '.claude/agents/personal.md')),
      existsSync(box.path('.opencode/agent/shared.md')),
    ]).toEqual([true, false]);
  });

  test("a run uses the agent's model, else the project's", async () => {
    const box = await sandbox({ config: { model: 'projects-model', maxConcurrentRuns: 1 } });
    await box.hire('ada');
    await box.hire('bo', { model: 'own-model' });
    for (const agent of ['ada', 'bo']) await box.plan(agent);
    await box.tick();
    expect(box.model.requests.map(({ model }) => model)).toEqual(['projects-model', 'own-model']);
  });
});

describe('planning', () => {
  test('approval follows the week, refuses a changed draft, and a rejection drops only drafts', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const adjust = async (...changes) => (await box.aweek.plan.adjust({ agent: 'writer', changes })).tasks;
    const [first] = await adjust(add({ runAt: '2099-01-05 09:00', objectiveId: 'any label' }));
    expect(first).toMatchObject({
      runAt: '2099-01-05T08:00:00.000Z',
      week: '2099-W02',
      draft: true,
      source: 'plan',
      status: 'pending',
    });
    const { revision } = await box.aweek.plan.show({ agent: 'writer' });
    await adjust({ op: 'update', id: first.id, set: { prompt: 'Something else.', objectiveId: null } });
    await expect(box.aweek.plan.approve({ agent: 'writer', revision })).rejects.toMatchObject({
      code: 'ESTALE_REVISION',
    });
    await box.aweek.plan.approve({
      agent: 'writer',
      revision: (await box.aweek.plan.show({ agent: 'writer' })).revision,
    });

    const [added] = await adjust(add({ week: '2099-w2' }));
    const [moved] = await adjust({ op: 'update', id: first.id, set: { runAt: '2099-01-12T09:00' } });
    expect([added.draft, moved.draft, moved.week, moved.objectiveId]).toEqual([false, true, '2099-W03', undefined]);
    expect((await box.aweek.plan.reject({ agent: 'writer', confirmed: true })).tasks).toMatchObject([{ id: first.id }]);
    expect((await box.aweek.calendar.week({ week: '2099-W02' })).tasks).toMatchObject([{ id: added.id }]);
    expect((await box.aweek.tasks.setStatus({ id: added.id, status: 'completed' })).task.reason).toContain('by hand');
  });

  test('a new zone files a timed task under its week there', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const id = await box.plan('writer', { runAt: '2099-01-05T00:30' });
    await box.aweek.config.edit({ key: 'timeZone', value: 'america/new_york', confirmed: true });
    expect(await box.aweek.calendar.week({ week: '2099-W01' })).toMatchObject({
      timeZone: 'America/New_York',
      tasks: [{ id, draft: false }],
    });
    expect((await box.aweek.calendar.week({ week: '2099-W02' })).tasks).toEqual([]);
  });

  test('dropping a goal from plan.md needs confirmation, and any other write does not', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const write = (text: string, confirmed?: boolean) =>
      box.aweek.plan.writeStrategy({ agent: 'writer', text, confirmed });
    await write('## Long-term goals\n- Ship\n- Grow\n## Notes\nOld note');
    await write('## LONG TERM GOALS\r\n1. Grow\r\n2. Ship\r\n3. Rest');
    await expect(write('## Long-term goals\n- Ship\n- Rest')).rejects.toMatchObject({
      code: 'ENOT_CONFIRMED',
      message: expect.stringContaining('"Grow"'),
    });
    await write('Anything at all', true);
    expect((await box.aweek.plan.readStrategy({ agent: 'writer' })).text).toBe('Anything at all\n');
  });
});
