// What a scheduled job gets of the owner's shell, and what a Mac adds, against stand-ins.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jobEnvironment, withheldFromJob } from '../../src/service/job-environment.ts';
import { REAL_HOSTS, runnerOf } from '../support/hosts.ts';
import { isAlive } from '../support/processes.ts';
import { eventually } from '../support/sandbox.ts';
import { report, steps } from '../support/scripted-model.ts';
import { scheduledSandbox } from './scheduled-sandbox.ts';

function pretendToBeAMac() {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => spy.mockRestore());
}

test('settings are carried, secrets are named, and nothing else is written down', () => {
  const settings = {
    SSH_AUTH_SOCK: '/run/agent.sock',
    AWS_PROFILE: 'work',
    AWS_REGION: 'eu-west-1',
    ANTHROPIC_MODEL: 'sonnet',
    CLAUDE_CODE_USE_BEDROCK: '1',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: '8000',
    GOOGLE_APPLICATION_CREDENTIALS: '/home/me/key.json',
    HTTP_PROXY: 'http://proxy.example:3128',
    JAVA_HOME: '/opt/java',
  };
  const secrets = [
    'AWS_ACCESS_KEY_ID',
    'AWS_BEARER_TOKEN_BEDROCK',
    'AWS_SECRET_ACCESS_KEY',
    'DATABRICKS_TOKEN',
    'DEEPSEEK_API_KEY',
    'FRIENDLI_TOKEN',
    'GH_TOKEN',
    'OPENCODE_CONFIG_CONTENT',
    'SNOWFLAKE_CORTEX_PAT',
  ];
  const shell = {
    ...settings,
    ...Object.fromEntries(secrets.map((name) => [name, 'hush'])),
    HTTPS_PROXY: 'http://me:hush@proxy.example',
    OPENCODE_SESSION_ID: 'hush',
    DATABASE_URL: 'hush',
    HOME: '/home/me',
  };
  expect(jobEnvironment(shell)).toMatchObject(settings);
  expect(JSON.stringify(jobEnvironment(shell))).not.toContain('hush');
  expect(withheldFromJob(shell)).toEqual([...secrets, 'HTTPS_PROXY'].sort());
});

test.each(REAL_HOSTS.filter((host) => runnerOf(host) === 'opencode'))(
  'on %s a scheduled run waits for the key that the job lacks, and never uses a free model',
  async (host) => {
    const box = await scheduledSandbox({ host, auth: 'none', script: steps(report('done', 'Done.'), 'Done.') });
    const scripted = { options: { baseURL: `${box.model.url}/v1` } };
    writeFileSync(
      join(box.home, '.config/opencode/opencode.json'),
      JSON.stringify({ provider: { opencode: scripted, deepseek: scripted } }),
    );
    await box.hire('writer');
    box.env.DEEPSEEK_API_KEY = 'scripted-key';
    const { warnings } = await box.aweek.setup.installHeartbeat({ confirmed: true });
    expect(JSON.stringify(warnings)).toContain('do not get DEEPSEEK_API_KEY');
    await box.firstTick();
    const login = (await box.aweek.doctor.check()).checks.find(({ name }) => name === 'opencode login');
    expect(login).toMatchObject({ status: 'fail', mend: expect.stringContaining('DEEPSEEK_API_KEY') });

    const id = await box.plan('writer');
    await eventually(async () => (await box.task(id)).cause === 'outage');
    expect(box.model.requests).toEqual([]);
    expect((await box.aweek.tasks.show({ id })).why.reason).toContain('lacks DEEPSEEK_API_KEY');

    box.write('.aweek/agents/writer/.env', 'DEEPSEEK_API_KEY=scripted-key');
    await box.aweek.manage.resume({ agent: 'writer' });
    await eventually(async () => (await box.task(id)).status === 'completed');
    expect(box.model.requests[0].model).toContain('deepseek');
  },
);

test('caffeinate holds off sleep for as long as a run lasts', async () => {
  const box = await scheduledSandbox();
  const noted = join(box.root, 'caffeinate');
  writeFileSync(
    join(box.tools.bin, 'caffeinate'),
    `#!/bin/sh\necho $$ "$@" >${noted}.new; mv ${noted}.new ${noted}\nexec sleep 600\n`,
    { mode: 0o755 },
  );
  let pid: number;
  box.model.script = async () => {
    await eventually(() => existsSync(noted));
    const [first, ...args] = readFileSync(noted, 'utf8').trim().split(' ');
    pid = Number(first);
    expect([isAlive(pid), args]).toEqual([true, ['-i', '-w', expect.stringMatching(/^\d+$/)]]);
    return 'Done.';
  };
  await box.hire('writer');
  await box.plan('writer');
  await box.tick();
  await eventually(() => !isAlive(pid));
  expect(pid).toBeGreaterThan(1);
});

test('on a Mac, setup sends a test notification and says what to do if it does not show', async () => {
  const box = await scheduledSandbox({ setUp: false });
  pretendToBeAMac();
  const { warnings } = await box.aweek.setup.init();
  expect(box.tools.calls()).toEqual([expect.stringMatching(/^osascript .*Notifications work/)]);
  expect(JSON.stringify(warnings)).toContain('Script Editor');
});

test('on a Mac, doctor tries the login from inside launchd, and names the way round the Keychain', async () => {
  const box = await scheduledSandbox();
  // This login works everywhere but under launchd, which is where the stand-in leaves `in-launchd`.
  const status = `[ -e ${box.root}/schedulers/in-launchd ] && echo '{"loggedIn":false}' || echo '{"loggedIn":true}'`;
  writeFileSync(join(box.tools.bin, 'claude'), `#!/bin/sh\n[ "$1" = --version ] && exec echo 2.1.358\n${status}\n`, {
    mode: 0o755,
  });
  await box.hire('writer');
  const login = async () => (await box.aweek.doctor.check()).checks.find(({ name }) => name === 'claude login');
  expect(await login()).toMatchObject({ status: 'ok' });
  pretendToBeAMac();
  await box.aweek.setup.installHeartbeat({ confirmed: true });
  expect(await login()).toMatchObject({ status: 'fail', mend: expect.stringContaining('claude setup-token') });
  expect(
    box.tools
      .calls()
      .filter((call) => /boot(strap|out) .*probe/.test(call))
      .at(-1),
  ).toContain('bootout');
});
