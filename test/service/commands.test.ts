// The plain commands `setup`, `service`, `doctor` and `teardown`, from the built CLI.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { atTerminal, DOWN, ENTER } from '../cli/typing.ts';
import { scheduledSandbox } from './scheduled-sandbox.ts';

describe('without a terminal', () => {
  test('setup installs a heartbeat only with --yes, and only once', async () => {
    const box = await scheduledSandbox({ setUp: false });
    const first = await box.cli(['init', '--time-zone', 'asia/seoul']);
    expect(first.stdout).toMatch(/^created +project .*Claude Code, on Asia\/Seoul.*service install.*aweek hire\n$/s);
    expect([first.code, box.tools.calls()]).toEqual([0, []]);

    const second = JSON.parse((await box.cli(['setup', '--yes', '--json'])).stdout);
    expect(second.steps.map(({ outcome }) => outcome)).toEqual(['skipped', 'created', 'created', 'created']);
    expect(second.ask).toEqual(['hire']);
    await box.firstTick();
    expect((await box.cli(['setup', '--yes'])).stdout).not.toMatch(/heartbeat|created/);
    expect(box.tools.read('table').match(/aweek:project-heartbeat/g)).toHaveLength(1);
  });

  test('setup remembers --no-heartbeat, and gives OpenCode its skills', async () => {
    const box = await scheduledSandbox({ setUp: false });
    const { stdout } = await box.cli(['setup', '--runner', 'OpenCode', '--no-heartbeat', '--yes']);
    expect(stdout).toMatch(/created +OpenCode skills +~\/\.config\/opencode\/skills\n/);
    expect(stdout).toContain('call `aweek`, which is not on PATH');
    expect(existsSync(join(box.home, '.config/opencode/skills/aweek-hire/SKILL.md'))).toBe(true);
    await box.cli(['setup', '--yes']);
    expect(box.tools.calls()).toEqual([]);
  });

  test('setup succeeds on a system with no scheduler, and fails when the scheduler refuses', async () => {
    const box = await scheduledSandbox({ setUp: false });
    const bare = await box.cli(['setup', '--yes'], { env: { PATH: join(box.home, 'bin/stand-in') } });
    expect([bare.code, bare.stdout]).toEqual([0, expect.stringContaining('`aweek heartbeat --watch`')]);
    box.tools.write('denied');
    const refused = await box.cli(['setup', '--yes']);
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('You are not allowed')]);
  });

  test('service and teardown change nothing until they are confirmed, and doctor exits 1 on a failure', async () => {
    const box = await scheduledSandbox();
    const refusal = async (line: string) => JSON.parse((await box.cli([...line.split(' '), '--json'])).stderr).error;
    for (const line of ['service install', 'service install serve', 'service remove', 'teardown data'])
      expect((await refusal(line)).code, line).toBe('ENOT_CONFIRMED');
    expect((await refusal('teardown --yes')).message).toContain('Say what to remove');
    expect((await refusal('service install serve --port http --yes')).message).toBe('"http" is not a port.');
    expect([box.tools.calls(), (await box.cli(['doctor'])).code]).toEqual([[], 0]);

    const install = () => box.cli(['service', 'install', '--scheduler', 'systemd', '--yes']);
    expect((await install()).stdout).toMatch(/created +systemd timer.*is installed in systemd/s);
    expect((await install()).stdout).toMatch(/skipped +systemd timer.*was installed already/s);
    const doctor = await box.cli(['doctor']);
    expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringMatching(/fail +claude login.*claude auth login/s)]);

    expect((await box.cli(['service', 'remove', '--yes'])).stdout).toMatch(/removed +systemd timer/);
    expect((await box.cli(['teardown', 'all', '--yes'])).stdout).toMatch(/removed +data/);
    expect(existsSync(box.path('.aweek'))).toBe(false);
  });
});

describe('at a terminal', () => {
  test('setup asks once, whatever the answers', async () => {
    const box = await scheduledSandbox({ setUp: false });
    const first = atTerminal(box, 'setup --no-sandbox');
    await first.on('Install the heartbeat?', 'n');
    await first.on('Not now', DOWN + DOWN + ENTER);
    expect([(await first.done).code, box.tools.calls()]).toEqual([0, []]);
    expect(await atTerminal(box, 'setup').done).toMatchObject({ code: 0, screen: expect.not.stringContaining('?') });
  });

  test('setup installs and hires on a yes, and teardown of both stops at a no to either', async () => {
    const box = await scheduledSandbox({ setUp: false });
    box.write('.claude/agents/writer.md', '---\nname: writer\ndescription: Writes\n---\nYou write.\n');
    const setup = atTerminal(box, 'setup --no-sandbox');
    await setup.on('Install the heartbeat?', ENTER);
    await setup.on('Hire all that were found (1)', ENTER);
    expect((await setup.done).screen).toMatch(/created +crontab entry.*Hired writer/s);

    const teardown = atTerminal(box, 'teardown');
    await teardown.on('Both', DOWN + DOWN + ENTER);
    await teardown.on('for good', 'y');
    await teardown.on('also removes', 'n');
    expect((await teardown.done).code).toBe(1);
    expect(await box.aweek.summary.team()).toMatchObject({
      heartbeat: { scheduler: 'cron' },
      agents: [{ slug: 'writer' }],
    });
  });
});
