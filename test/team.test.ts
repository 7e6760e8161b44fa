import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ownProgram } from '../src/process/installation.ts';
import { REAL_HOSTS } from './support/hosts.ts';
import { deliverablesIn, sandbox } from './support/sandbox.ts';
import { aweekTool, bash, type Script, steps, writeFile } from './support/scripted-model.ts';

const whoIs = ({ system }) => /You are ([\w-]+)\./.exec(system)[1];
const byAgent =
  (scripts: Record<string, Script>): Script =>
  (request) =>
    scripts[whoIs(request)](request);
const turns =
  (...scripts: Script[]): Script =>
  (request) =>
    scripts[request.prompts.length - 1](request);
const delegate = (to: string, more = {}) => aweekTool('delegate', { to, prompt: `Work for ${to}`, ...more });
const report = (outcome: string, summary: string) => aweekTool('report', { outcome, summary });
const lastRequestOf = (box, agent: string) => box.model.requests.findLast((request) => whoIs(request) === agent);

describe.each(REAL_HOSTS)('a team in %s', (host) => {
  test('a lead fans out to two agents, frees its slot, and finishes with both results in its prompt', async () => {
    const script = byAgent({
      lead: turns(
        steps(delegate('ada', { wait: true, context: 'For the board' }), delegate('bo', { wait: true }), 'Waiting.'),
        steps(report('done', 'Gathered.'), 'Done.'),
      ),
      ada: steps(
        ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/prices.md`, '42')] }),
        report('done', 'Prices rose.'),
        'Done.',
      ),
      bo: steps(report('failed', 'The archive is gone.'), 'Done.'),
    });
    const box = await sandbox({ host, script, config: { maxConcurrentRuns: 1 } });
    for (const agent of ['lead', 'ada', 'bo']) await box.hire(agent);
    const id = await box.plan('lead');
    await box.tick();
    const { task, runs, children } = await box.aweek.tasks.show({ id });
    expect([task.status, runs.map(({ outcome }) => outcome)]).toEqual(['completed', ['waiting', 'completed']]);
    expect(children).toMatchObject([
      { agent: 'ada', status: 'completed', source: 'inbox', origin: { from: 'lead', taskId: id } },
      { agent: 'bo', status: 'failed' },
    ]);
    expect(lastRequestOf(box, 'ada').prompt).toContain('For the board');
    expect(lastRequestOf(box, 'lead').prompt).toMatch(
      /Prices rose\.[\s\S]*prices\.md[\s\S]*failed[\s\S]*The archive is gone\./,
    );
    const { agents } = await box.aweek.summary.team();
    expect(agents.map(({ slug, budget }) => [slug, budget.used])).toEqual([
      ['ada', 330],
      ['bo', 220],
      ['lead', 550],
    ]);
  });

  test('a question is asked, answered and resumed, and a printed secret is stored nowhere', async () => {
    const secret = 'hunter2"with/marks';
    const question = aweekTool('ask_owner', { question: `Ship with ${secret}?` });
    const leak = bash('echo "key: $API_SECRET" | tee "$AWEEK_DELIVERABLES_DIR/leak.txt"');
    const box = await sandbox({
      host,
      script: turns(
        steps(leak, question, `Asked about ${secret}.`),
        steps(report('done', `Shipped ${secret}`), 'Done.'),
      ),
    });
    await box.hire('writer', { access: 'shell' });
    box.write('.aweek/agents/writer/.env', `API_SECRET='${secret}'\r\n`);
    const id = await box.plan('writer');
    await box.tick();
    expect(box.model.requests.at(-1).results[0].text).toContain(`key: ${secret}`);
    expect((await box.aweek.inbox.list()).items).toMatchObject([
      { kind: 'question', taskId: id, detail: 'Ship with [secret]?' },
    ]);
    expect(await box.notifications()).toMatchObject([{ kind: 'question', taskId: id }]);

    await box.aweek.tasks.answer({ id, answer: 'Yes, on Tuesday.' });
    await box.tick();
    expect(box.model.requests.at(-1).prompts).toEqual([
      expect.stringContaining('Write the note.'),
      expect.stringContaining('Yes, on Tuesday.'),
    ]);
    expect((await box.task(id)).status).toBe('completed');
    expect(Object.keys(box.snapshot('.aweek')).filter((file) => box.read(file).includes('hunter2'))).toEqual([
      '.aweek/agents/writer/.env',
    ]);
  });

  test('two agents that always delegate to each other stop, and the owner hears of it once', async () => {
    const script = byAgent({
      ping: steps(delegate('pong'), 'Done.'),
      pong: steps(delegate('ping'), delegate('ping', { prompt: 'Please?' }), 'Done.'),
    });
    const box = await sandbox({ host, script });
    for (const agent of ['ping', 'pong']) await box.hire(agent);
    await box.plan('ping');
    await box.tick();
    expect((await box.aweek.runs.list()).runs).toHaveLength(2);
    expect(await box.notifications()).toMatchObject([{ body: expect.stringContaining('ping → pong → ping') }]);
  });
});

test('depth, duplicates and counts per run and per day are refused in code', async () => {
  const many = (...prompts: string[]) => steps(...prompts.map((prompt) => delegate('bo', { prompt })), 'Done.');
  const script = byAgent({ ada: many('One', ' one ', 'Two', 'Three'), bo: steps(delegate('cy'), 'Done.') });
  const box = await sandbox({
    script,
    config: { maxDelegationDepth: 1, maxDelegationsPerRun: 2, maxDelegationsPerDay: 3 },
    now: '2027-03-02T08:00:00Z',
  });
  for (const agent of ['ada', 'bo', 'cy']) await box.hire(agent);
  const answersTo = (agent: string) =>
    lastRequestOf(box, agent).results.map(({ text }) => /already has|maxDelegation\w+/.exec(text)?.[0] ?? 'sent');
  await box.plan('ada');
  await box.tick();
  expect(answersTo('ada')).toEqual(['sent', 'already has', 'sent', 'maxDelegationsPerRun']);
  expect(answersTo('bo')).toEqual(['maxDelegationDepth']);

  box.model.script = byAgent({ ada: many('Four', 'Five'), bo: () => 'Done.' });
  await box.plan('ada');
  await box.tick();
  expect(answersTo('ada')).toEqual(['sent', 'maxDelegationsPerDay']);
  // What it delegated without waiting comes back in its next run, once.
  expect(lastRequestOf(box, 'ada').prompt).toMatch(/bo, "One": completed[\s\S]*bo, "Two": completed/);
  box.model.script = () => 'Done.';
  await box.plan('ada');
  await box.tick();
  expect(lastRequestOf(box, 'ada').prompt.match(/bo, "\w+"/g)).toEqual(['bo, "Four"']);
});

test("delegated work runs at the chain's lowest access level unless the owner trusts the pair", async () => {
  const script = byAgent({ reader: steps(delegate('admin'), 'Done.'), admin: steps(bash('touch deployed'), 'Done.') });
  const box = await sandbox({ script });
  await box.hire('reader', { access: 'read' });
  await box.hire('admin', { access: 'shell' });
  await box.aweek.manage.configure({ agent: 'admin', allow: ['touch *'], confirmed: true });
  await box.plan('reader');
  await box.tick();
  expect(existsSync(box.path('deployed'))).toBe(false);
  const [item] = (await box.aweek.inbox.list()).items;
  expect(item).toMatchObject({ kind: 'permission', agent: 'admin', grants: ['aweek agent admin --trust reader'] });

  await box.aweek.manage.configure({ agent: 'admin', trusts: ['reader'], confirmed: true });
  await box.aweek.tasks.retry({ id: item.taskId });
  await box.tick();
  expect(existsSync(box.path('deployed'))).toBe(true);
});

test('work for a paused agent keeps, and is returned with a reason when that agent is deleted', async () => {
  const box = await sandbox({ script: turns(steps(delegate('bo', { wait: true }), 'Waiting.'), () => 'Done alone.') });
  for (const agent of ['lead', 'bo']) await box.hire(agent);
  await box.aweek.manage.pause({ agent: 'bo' });
  const id = await box.plan('lead');
  await box.tick();
  box.moveClock(box.inMinutes(10 * 24 * 60));
  await box.tick();
  expect(await box.aweek.tasks.show({ id })).toMatchObject({
    task: { status: 'waiting' },
    children: [{ status: 'pending' }],
  });
  await box.aweek.manage.delete({ agent: 'bo', confirmed: true });
  await box.tick();
  expect(lastRequestOf(box, 'lead').prompt).toContain('returned undone, because bo was deleted');
  expect((await box.task(id)).status).toBe('completed');
});

test("inside a run an agent has its own tools, no owner's operation, and no other agent's secret", async () => {
  const aweek = ownProgram('aweek')
    .map((word) => JSON.stringify(word))
    .join(' ');
  const script = steps(
    bash(
      `${aweek} exec manage topUp '{"agent":"writer","confirmed":true}' 2>&1; ${aweek} heartbeat 2>&1; echo "[$OTHERS_KEY]"`,
    ),
    aweekTool('roster', {}),
    aweekTool('propose_task', { title: 'With a command', prompt: 'More.', verify: 'rm -rf ~' }),
    aweekTool('propose_task', { title: 'Follow up', prompt: 'More.' }),
    aweekTool('my_week', {}),
    aweekTool('report', { outcome: 'done', summary: 'As someone else', agent: 'other' }),
    'Done.',
  );
  const box = await sandbox({ script });
  await box.hire('writer', { access: 'shell' });
  await box.hire('other');
  box.write('.aweek/agents/other/.env', 'OTHERS_KEY=not-for-the-writer');
  await box.plan('writer');
  await box.tick();
  await box.tick();
  const [owners, roster, withCommand, , week, forged] = box.model.requests.at(-1).results.map(({ text }) => text);
  expect(owners).toMatch(/EOWNER_ONLY[\s\S]*Only the owner may use the heartbeat[\s\S]*\[\]/);
  expect(JSON.parse(roster)).toMatchObject({
    you: 'writer',
    agents: [
      { slug: 'other', description: 'The other' },
      { slug: 'writer', state: 'running' },
    ],
  });
  expect([withCommand, forged]).toEqual([
    expect.stringContaining('is not a known field'),
    expect.stringContaining('is not a known field'),
  ]);
  expect(JSON.parse(week).tasks).toMatchObject([{ status: 'in-progress' }, { title: 'Follow up', draft: true }]);
  // The week is approved, yet what the agent proposed waits.
  expect((await box.aweek.plan.show({ agent: 'writer' })).tasks[1]).toMatchObject({
    author: 'agent',
    draft: true,
    status: 'pending',
  });
  await expect(box.aweek.agent.report({ outcome: 'done', summary: 'From outside' })).rejects.toMatchObject({
    code: 'EAGENT_ONLY',
  });
});

test("an isolated task never touches the owner's checkout, and what it leaves is committed to its branch", async () => {
  const commit = 'git add . && git -c user.name=agent -c user.email=agent@example.com commit -qm Work';
  const scripts = {
    untouched: () => 'Done.',
    dirty: steps(writeFile('new.md', 'a\nb\n'), 'Done.'),
    committed: steps(bash(`echo more >> README.md && ${commit}`), 'Done.'),
  };
  const box = await sandbox({ script: (request) => scripts[/case (\w+)/.exec(request.prompt)[1]](request) });
  const git = (command: string) =>
    execFileSync('sh', ['-c', command], { cwd: box.dir, env: box.env, encoding: 'utf8' });
  await box.hire('coder', { access: 'shell' });
  const outside = await box.plan('coder', { prompt: 'case untouched', isolation: 'worktree' });
  await box.tick();
  expect(await box.task(outside)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('needs a git repository'),
  });

  box.write('README.md', 'Hello\n');
  git(`git init -q && ${commit}`);
  await box.aweek.manage.configure({ agent: 'coder', isolation: 'worktree' });
  const ids = {};
  for (const name of Object.keys(scripts)) ids[name] = await box.plan('coder', { prompt: `case ${name}` });
  await box.tick();
  const worktreeOf = async (name: string) => (await box.aweek.tasks.show({ id: ids[name] })).runs[0].worktree;
  expect(git('git status --porcelain')).toBe('');
  expect(await worktreeOf('committed')).toEqual({
    branch: `aweek/coder/${ids.committed}`,
    diffStat: expect.stringContaining('README.md | 1 +'),
  });
  const dirty = await worktreeOf('dirty');
  expect(dirty.diffStat).toContain('new.md | 2 ++');
  expect(git(`git show ${dirty.branch}:new.md`)).toBe('a\nb\n');
  expect((await box.aweek.runs.worktrees()).worktrees).toEqual([]);
  expect(
    git('git branch --list "aweek/*"')
      .match(/task-\w+/g)
      .sort(),
  ).toEqual([ids.committed, ids.dirty].sort());

  const { folder, command } = await box.aweek.tasks.open({ id: ids.committed });
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toBe('Hello\nmore\n');
  expect(command.join(' ')).toMatch(/^claude --resume.[0-9a-f-]{36}$/);
});

test("a blocked child that is retried reports to its sender's next run", async () => {
  const script = byAgent({
    lead: turns(steps(delegate('bo', { wait: true }), 'Waiting.'), () => 'Went on alone.'),
    bo: turns(
      steps(bash('ls'), report('blocked', 'Refused.'), 'Refused.'),
      steps(report('done', 'There are nine.'), 'Done.'),
    ),
  });
  const box = await sandbox({ script });
  for (const agent of ['lead', 'bo']) await box.hire(agent);
  await box.plan('lead');
  await box.tick();
  await box.aweek.tasks.retry({ id: (await box.aweek.inbox.list()).items[0].taskId });
  await box.tick();
  box.model.script = () => 'Done.';
  await box.plan('lead');
  await box.tick();
  expect(lastRequestOf(box, 'lead').prompt).toMatch(/bo, "Work for bo": completed\.\nThere are nine\./);
});

test('no grant is offered for what none allows, and a wrong call of a tool is told its fields', async () => {
  const attempts = [bash('cat .aweek/agents/ada/.env'), bash('echo > .git/config'), writeFile('../outside', '')];
  const wrongCall = aweekTool('report', { status: 'so-so' });
  const box = await sandbox({
    script: steps(...attempts, writeFile('.git/config', ''), bash('ls *'), wrongCall, 'No.'),
  });
  await box.hire('ada', { access: 'read' });
  await box.plan('ada');
  await box.tick();
  const [{ grants, detail }] = (await box.aweek.inbox.list()).items;
  expect([grants, detail.match(/No grant/g).length]).toEqual([["aweek agent ada --allow '=ls *'"], 4]);
  expect(box.model.requests.at(-1).results.at(-1).text).toContain('Its fields are: outcome, summary.');
});

test("a deliverable loses only real secrets, from its name too, and the run's transcript says so", async () => {
  const text = 'production staging engineer own-word open-sesame xKqPzRtw k3y-0f-0ps';
  const file = 'own-word/k3y-0f-0ps.md';
  const script = steps(({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/${file}`, text)] }), 'Done.');
  const box = await sandbox({ script });
  for (const agent of ['engineer', 'ops']) await box.hire(agent);
  box.write('.aweek/agents/ops/.env', 'NODE_ENV=production\nPASSWORD=open-sesame\nOTHER=k3y-0f-0ps\nDB=xKqPzRtw\n');
  box.write('.aweek/agents/engineer/.env', 'STAGE=staging # public\nAUTHOR=engineer\nOWN=own-word # secret\n');
  const id = await box.plan('engineer', { verify: { files: [file] } });
  await box.tick();
  const [{ files }] = (await box.aweek.tasks.show({ id })).runs;
  expect(files).toEqual([`.aweek/agents/engineer/artifacts/${id}/[secret]/[secret].md`]);
  expect((await box.task(id)).verified).toBe(true);
  expect(box.read(files[0])).toBe('production staging engineer [secret] [secret] [secret] [secret]');
  expect((await box.cli(['logs', id])).stdout).toContain('A secret was masked in [secret]/[secret].md.');
});

test('a worktree is followed onto any branch, and kept for work that git would drop in silence', async () => {
  const commit = 'git add . && git -c user.name=agent -c user.email=agent@example.com commit -qm Work';
  const scripts = {
    branched: bash('git checkout -qb fix/typo && echo work > new.txt'),
    detached: bash(`git checkout -q --detach && echo work > new.txt && ${commit}`),
    wrote: writeFile('out/report.html', 'Report'),
    built: bash('mkdir out && touch out/bundle.js'),
    owed: bash('mkdir out && touch out/site.html'),
  };
  const box = await sandbox({
    script: (request) => steps(scripts[/case (\w+)/.exec(request.prompt)[1]], 'Done.')(request),
  });
  box.write('.gitignore', 'out/\n');
  execFileSync('sh', ['-c', `git init -q && ${commit}`], { cwd: box.dir, env: box.env });
  await box.hire('coder', { access: 'shell' });
  const ids = [];
  for (const name in scripts)
    ids.push(
      await box.plan('coder', {
        prompt: `case ${name}`,
        isolation: 'worktree',
        verify: name === 'owed' ? { files: ['out'] } : undefined,
      }),
    );
  await box.tick();
  const trees = await Promise.all(ids.map(async (id) => (await box.aweek.tasks.show({ id })).runs[0].worktree));
  expect(trees.map(({ branch, keptAt }) => [branch, keptAt !== undefined])).toEqual([
    ['fix/typo', false],
    [`aweek/coder/${ids[1]}`, false],
    [`aweek/coder/${ids[2]}`, true],
    [`aweek/coder/${ids[3]}`, false],
    [`aweek/coder/${ids[4]}`, true],
  ]);
  const workOn = ({ branch }) =>
    String(execFileSync('git', ['show', `${branch}:new.txt`], { cwd: box.dir, env: box.env }));
  expect(trees.slice(0, 2).map(workOn)).toEqual(['work\n', 'work\n']);
  expect(trees[3].diffStat).toBe('No changes.\nIgnored by git, and removed with the worktree: out/');
  await box.aweek.manage.delete({ agent: 'coder', confirmed: true });
  const { warnings } = await box.aweek.setup.teardown({ remove: 'data', confirmed: true });
  expect(warnings.filter(({ message }) => message.includes('with uncommitted work'))).toHaveLength(2);
  expect(readFileSync(join(trees[2].keptAt, 'out/report.html'), 'utf8')).toBe('Report');
});

test("work that the owner sent in an agent's name reports to that agent again when it is retried", async () => {
  const box = await sandbox({ script: byAgent({ lead: () => 'Done.', bo: () => ({ status: 400 }) }) });
  for (const agent of ['lead', 'bo']) await box.hire(agent);
  const { task } = await box.aweek['delegate-task'].send({ to: 'bo', from: 'lead', prompt: 'Count' });
  const toldToLead = async () => {
    await box.tick();
    await box.plan('lead');
    await box.tick();
    return /bo, "Count": (\w+)/.exec(lastRequestOf(box, 'lead').prompt)?.[1];
  };
  expect(await toldToLead()).toBe('failed');
  box.model.script = () => 'Done.';
  await box.aweek.tasks.retry({ id: task.id });
  expect(await toldToLead()).toBe('completed');
});
