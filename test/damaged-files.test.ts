import { execFileSync } from 'node:child_process';
import { renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Sandbox, sandbox } from './support/sandbox.ts';

const sh = (box: Sandbox, command: string) => execFileSync('/bin/sh', ['-c', command], { cwd: box.dir, env: box.env });
const findings = async (box: Sandbox, names: RegExp) =>
  (await box.aweek.doctor.check()).checks.filter(({ name, status }) => names.test(name) && status !== 'ok');

test('a damaged config.json can be moved away and set up anew, as its messages advise', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer');
  box.write('.aweek/config.json', '{"formatVersion":');
  expect((await box.cli(['summary'])).stderr).toMatch(/move\s+it\s+away\s+and\s+run\s+`aweek\s+setup`/);
  box.write('.aweek/config.json', '{"timeZone":"UTC"}');
  await expect(box.aweek.summary.team()).rejects.toMatchObject({ hint: 'Put "formatVersion": 1 back into it.' });
  renameSync(box.path('.aweek/config.json'), box.path('config.json'));
  await expect(box.aweek.summary.team()).rejects.toMatchObject({ hint: expect.stringContaining('`aweek setup`') });
  expect((await box.cli(['setup', '--no-heartbeat', '--yes'])).code).toBe(0);
  expect(await box.task(id)).toMatchObject({ status: 'pending' });
});

test.each(['config.json', 'agents/writer.json', 'agents/writer/weekly-plans', 'agents/writer/runs'])(
  'doctor offers `aweek restore` for damage in %s, and it brings everything back',
  async (place) => {
    const box = await sandbox();
    await box.hire('writer');
    const id = await box.plan('writer');
    await box.tick();
    const file = Object.keys(box.snapshot('.aweek')).find((path) => path.startsWith(`.aweek/${place}`));
    box.write(file, '{"cut');
    await box.cli(['heartbeat']);
    expect(await findings(box, /^(project|data)$/)).toMatchObject([
      { mend: expect.stringContaining('`aweek restore`') },
    ]);
    expect((await box.cli(['restore', '--yes'])).code).toBe(0);
    expect(await findings(box, /^(project|data)$/)).toEqual([]);
    expect(await box.aweek.tasks.show({ id })).toMatchObject({ task: { status: 'completed' }, runs: [{}] });
  },
);

test('doctor asks git what it tracks and ignores, and its fixes work', async () => {
  const box = await sandbox();
  for (const agent of ['writer', 'linked']) await box.hire(agent);
  const secrets = ['.aweek/agents/writer/.env', '.aweek/channels/slack/config.json', 'keys/linked.env'];
  for (const path of secrets) box.write(path, path.endsWith('json') ? '{}' : 'API_KEY=a-key-of-the-writer');
  symlinkSync(box.path('keys/linked.env'), box.path('.aweek/agents/linked/.env'));
  expect(await findings(box, /^git$/)).toEqual([]);

  sh(
    box,
    `git init -q && git add -f ${secrets.join(' ')} && git -c user.name=A -c user.email=a@example.com commit -qm Keys`,
  );
  box.write('.aweek/.gitignore', '# Emptied');
  const found = await findings(box, /^git$/);
  for (const path of secrets)
    expect(found.map(({ message }) => message)).toContainEqual(expect.stringMatching(`tracks .*${path}`));
  for (let round = 0; round < 2; round++)
    for (const { mend } of await findings(box, /^git$/)) sh(box, /`(.*?)`/.exec(mend)[1]);
  expect(await findings(box, /^git$/)).toEqual([]);
  expect(String(sh(box, 'git add -A && git ls-files'))).not.toMatch(/\.aweek|\.env/);
  expect(box.read(secrets[0])).toContain('API_KEY');
});
