import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { HOSTS, runnerOf } from '../support/hosts.ts';
import { deliverablesIn, type Sandbox, sandbox } from '../support/sandbox.ts';
import { bash, glob, readFile, report, steps, subagent, writeFile } from '../support/scripted-model.ts';
import { json, offered, refused, type } from './typing.ts';

const file = (header: string, prompt = 'You check.') => `---\ndescription: Checks\n${header}\n---\n${prompt}`;
const READER = file('tools: Read, Grep\nmodel: haiku');
const shown = (box: Sandbox, agent: string) => box.aweek.summary.agent({ agent });
const promptOf = async (box: Sandbox, agent: string) => (await shown(box, agent)).identity?.systemPrompt;
const findings = async (box: Sandbox) =>
  (await box.aweek.doctor.check()).checks.filter(({ name }) => name === 'identities');

test.for(HOSTS)(
  'on %s, a file with Read, Grep and haiku runs on haiku and cannot overwrite the README',
  async (host) => {
    const script = steps(
      readFile('README.md'),
      writeFile('README.md', 'Gone'),
      glob('*.md'),
      subagent('Overwrite it.'),
      ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, 'Fine')] }),
      report('done', 'Checked.'),
      'Done.',
    );
    const config = runnerOf(host) === 'opencode' ? { model: 'anthropic/claude-sonnet-4-5' } : {};
    const box = await sandbox({ host, script, config });
    box.write('README.md', 'Mine');
    box.write('.claude/agents/checker.md', READER);
    expect(await type(box, 'hire checker')).toMatch(/Model +\S*haiku\S*\nAccess +read.*\nLimits +deny glob, bash/);
    // What was taken at hiring holds, whatever the file says later.
    box.write('.claude/agents/checker.md', file('model: opus'));
    const id = await box.plan('checker');
    await box.tick();

    const { task, runs } = await box.aweek.tasks.show({ id });
    expect(box.read('README.md')).toBe('Mine');
    expect(box.read(`.aweek/agents/checker/artifacts/${id}/note.md`)).toBe('Fine');
    expect(task.status).toBe('completed');
    expect(runs[0].denials?.map(({ action }) => action)).toEqual(['write', 'read', 'other']);
    expect(box.model.requests.filter(({ model }) => !model.includes('haiku'))).toEqual([]);
    expect(box.model.requests[0].prompt).toContain('deny glob, bash');
  },
);

test.for(HOSTS)("on %s, OpenCode's permission denies and asks even at shell access", async (host) => {
  const script = steps(bash('touch free'), bash('mkdir denied'), bash('touch asked'), 'Waiting.');
  const box = await sandbox({ host, script });
  const rules = 'permission:\n  bash:\n    "*": deny\n    "touch *": allow\n    "touch asked": ask';
  box.write('.opencode/agent/fixer.md', file(rules));
  await type(box, 'hire fixer --access shell');
  const id = await box.plan('fixer');
  await box.tick();
  const made = () => ['free', 'denied', 'asked'].filter((name) => existsSync(box.path(name)));
  expect([made(), (await box.task(id)).cause]).toEqual([['free'], 'approval']);

  box.model.script = steps(bash('touch asked'), report('done', 'Done.'), 'Done.');
  await box.aweek.tasks.allow({ id, confirmed: true });
  await box.tick();
  expect(made()).toEqual(['free', 'asked']);
});

test('hiring says what it left out, and the owner can see, lift and renew the limits', async () => {
  const box = await sandbox();
  box.write('.claude/agents/chosen.md', READER);
  box.write('.claude/agents/other.md', file('model: openai/gpt-5\nskills: pdf\nmcpServers: [github]'));
  box.write('.claude/agents/odd.md', file('permission:\n  edit: never'));
  expect(await type(box, 'hire chosen --model opus --access edit')).toMatch(
    /You chose opus[\s\S]*You chose edit access/,
  );
  expect((await shown(box, 'chosen')).settings).toMatchObject({ model: 'opus', access: 'edit' });
  expect(await refused(box, 'hire odd')).toMatch(/edit "never"[\s\S]*--no-limits/);
  expect(await type(box, 'hire --all')).toMatch(
    /Hired other\.[\s\S]*gpt-5[\s\S]*skills: pdf[\s\S]*mcpServers: github[\s\S]*odd\.md/,
  );
  expect((await shown(box, 'other')).settings.model).toBeUndefined();
  await type(box, 'hire odd --no-limits');

  const held = await type(box, 'hire chosen');
  expect(held).toMatch(/Limits +deny glob, bash/);
  expect(await refused(box, offered(held)[0])).toContain('This lifts the limits of chosen');
  await type(box, `${offered(held)[0]} --yes`);
  expect((await shown(box, 'chosen')).settings.toolLimits).toBeUndefined();
  expect(await findings(box)).toEqual([]);
});

test('limits are lifted only with a yes, whichever way', async () => {
  const box = await sandbox();
  box.write('.claude/agents/checker.md', READER);
  await type(box, 'hire checker');
  await expect(box.exec('manage', 'configure', { agent: 'checker', toolLimits: null })).rejects.toThrow(
    'what checker may do unattended',
  );
});

test('a starter that keeps an identity file takes its model and limits, unless the owner chose otherwise', async () => {
  const box = await sandbox();
  for (const slug of ['maintainer', 'caretaker']) box.write(`.claude/agents/${slug}.md`, READER);
  const { stdout } = await box.cli(['hire', '--template', 'maintainer', '--yes']);
  expect(stdout).toMatch(/Model +haiku\nAccess +read/);
  await box.cli(['hire', '--template', 'caretaker', '--access', 'edit', '--model', 'opus', '--yes']);
  const limited = { toolLimits: expect.arrayContaining(['deny bash']) };
  expect((await shown(box, 'maintainer')).settings).toMatchObject({ model: 'haiku', access: 'read', ...limited });
  expect((await shown(box, 'caretaker')).settings).toMatchObject({ model: 'opus', access: 'edit', ...limited });
  expect((await findings(box)).filter(({ status }) => status !== 'ok')).toEqual([]);
});

test('an agent that is hired already stays as it is, and doctor points out the difference', async () => {
  const box = await sandbox();
  await box.hire('checker');
  const before = (await shown(box, 'checker')).settings;
  box.write('.claude/agents/checker.md', READER);
  await type(box, 'hire --all');
  expect((await shown(box, 'checker')).settings).toEqual(before);
  const { checks } = await box.exec('doctor', 'check');
  expect(checks.find(({ name }) => name === 'identities')).toMatchObject({
    status: 'warn',
    message: expect.stringContaining('model: haiku (now the default), access: read (now edit), limits: deny glob'),
    mend: expect.stringContaining('aweek hire checker --refresh'),
  });

  expect(await refused(box, 'hire checker --refresh')).toContain('Add --yes');
  await type(box, 'hire checker --refresh --yes');
  expect((await shown(box, 'checker')).settings).toMatchObject({ model: 'haiku', access: 'read' });
  expect(await findings(box)).toEqual([]);
});

test('files with one file name are listed under their names, and hired slugs keep resolving', async () => {
  const box = await sandbox();
  const put = (path: string, name: string) => box.write(`.claude/agents/${path}`, file(`name: ${name}`, path));
  const listed = async () =>
    (await json(box, 'hire')).subagents.map(({ slug, hiredAs }) => [slug, hiredAs].join(' ').trim());
  put('api/checker.md', 'api-checker');
  await type(box, 'hire checker');
  put('web/checker.md', 'web-checker');
  put('zoo/checker.md', 'checker');
  box.write('.claude/agents/README.md', '# My agents');
  box.write('.claude/agents/web/README.zh-CN.md', '# 代理');
  box.write('.claude/agents/lines.md', '---\ndescription: One.\\n\\nTwo.\n---\nHi');
  expect(await listed()).toEqual(['api-checker checker', 'lines', 'web-checker', 'zoo-checker']);
  expect(await type(box, 'hire')).toMatch(/as checker[\s\S]*One\. Two\./);
  await expect(box.aweek.hire.adopt({ slugs: ['readme'] })).rejects.toThrow('is a README, not an agent');
  expect((await json(box, 'hire --all')).hired).toEqual(['lines', 'web-checker', 'zoo-checker']);
  expect(await promptOf(box, 'checker')).toBe('api/checker.md');
  expect(await promptOf(box, 'zoo-checker')).toBe('zoo/checker.md');

  for (const folder of ['api', 'zoo']) rmSync(box.path(`.claude/agents/${folder}`), { recursive: true });
  expect(await promptOf(box, 'web-checker')).toBe('web/checker.md');
  // With no collision, a file's `name` is free for a new agent.
  put('writer.md', 'ada');
  expect(await box.hire('ada')).toMatchObject({ identity: 'created' });
});

test('agents from `claude plugin install` are listed under their plugin, and hired only by name', async () => {
  const box = await sandbox({ host: 'claude' });
  const claude = (line: string) =>
    promisify(execFile)('claude', ['plugin', ...line.split(' ')], { cwd: box.dir, env: box.env });
  const manifest = (name: string, more: object) =>
    box.write(`shop/${name}/.claude-plugin/plugin.json`, JSON.stringify({ name, version: '1.0.0', ...more }));
  const plugins = ['kit', 'flat', 'geo'].map((name) => ({ name, source: `./${name}` }));
  box.write('shop/.claude-plugin/marketplace.json', JSON.stringify({ name: 'shop', owner: { name: 'A' }, plugins }));
  manifest('kit', {});
  manifest('flat', { agents: ['./checker.md', './tester.md'] });
  manifest('geo', {});
  box.write('shop/kit/agents/checker.md', file('name: checker\nmodel: haiku', 'First'));
  for (const path of ['flat/checker', 'flat/tester', 'flat/unlisted', 'geo/agents/mapper'])
    box.write(`shop/${path}.md`, file(`name: ${path.split('/').at(-1)}`));
  for (const line of [
    'marketplace add ./shop',
    'install kit@shop',
    'install flat@shop --scope project',
    'install geo@shop',
  ])
    await claude(line);

  const list = await type(box, 'hire');
  expect(list).toMatch(/Plugin flat\n.*\nflat-checker .*\nflat-tester .*\n\nPlugin kit\n.*\nkit-checker /);
  expect(list).not.toContain('mapper');
  expect((await json(box, 'hire --all')).hired).toEqual([]);
  expect(await refused(box, 'hire checker')).toContain('Hire one of flat-checker, kit-checker.');
  expect(await type(box, 'hire kit:checker tester')).toMatch(/Hired kit-checker, flat-tester\.[\s\S]*Model +haiku/);

  manifest('kit', { version: '2.0.0' });
  box.write('shop/kit/agents/checker.md', file('name: checker', 'Second'));
  for (const line of ['update kit@shop', 'disable kit@shop']) await claude(line);
  expect(await type(box, 'hire')).not.toContain('Plugin kit');
  expect(await promptOf(box, 'kit-checker')).toBe('Second');
  const { identity } = await box.aweek.manage.delete({ agent: 'flat-tester', deleteIdentity: true, confirmed: true });
  expect(identity).toMatchObject({ scope: 'plugin', deleted: false });
});
