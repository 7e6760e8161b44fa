import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, type } from '../cli/typing.ts';
import { repositoryWithCoder } from '../results/rig.ts';
import { standInSchedulers } from '../service/schedulers.ts';
import { eventually, type Sandbox, sandbox } from '../support/sandbox.ts';
import { bash, reportsDone, silence, steps } from '../support/scripted-model.ts';
import { cable, errorOf } from './rig.ts';

function withCron(box: Sandbox) {
  const tools = standInSchedulers(join(box.root, 'cron'), ['crontab']);
  box.env.PATH = `${tools.bin}:${box.env.PATH}`;
  return { ...tools, entries: () => tools.read('table').match(/^[^#\n].*aweek/gm)?.length ?? 0 };
}

/** The laptop has a heartbeat in its crontab. */
async function readyToMove(laptop: Sandbox, server: Sandbox) {
  const [here, there] = [withCron(laptop), withCron(server)];
  const ssh = cable(laptop, server);
  await laptop.aweek.setup.installHeartbeat({ scheduler: 'cron', confirmed: true });
  const move = ['link', ssh.target, '--move', '--yes'];
  return { laptop, server, ssh, there, move, heartbeats: () => ({ here: here.entries(), there: there.entries() }) };
}

async function writerToMove() {
  const laptop = await sandbox();
  await laptop.hire('writer');
  return readyToMove(laptop, await sandbox({ setUp: false }));
}

const [STAYED, MOVED] = [
  { here: 1, there: 0 },
  { here: 0, there: 1 },
];

test('a team moves into a new folder with its identities, secrets, spend and open change', async () => {
  const laptop = await repositoryWithCoder();
  laptop.write('.aweek/agents/coder/.env', 'SHOP_TOKEN=sk-0123456789abcdef\n');
  laptop.git('remote', 'add', 'origin', 'https://me:password@git.example/shop.git');
  laptop.git('branch', 'private');
  const id = await laptop.change('echo changed > a.txt');
  const { cost, change } = await laptop.show(id);
  const { server, move, heartbeats } = await readyToMove(laptop, await sandbox({ setUp: false }));
  rmdirSync(server.dir);

  expect(await errorOf(laptop, move.slice(0, -1))).toMatchObject({ code: 'ENOT_CONFIRMED' });
  expect(existsSync(server.dir)).toBe(false);
  const { keptAt } = JSON.parse(await type(laptop, [...move, '--json']));
  expect(heartbeats()).toEqual(MOVED);
  expect(server.read('.aweek/agents/coder/.env')).toContain('sk-0123456789abcdef');
  expect(statSync(server.path('.aweek')).mode & 0o077).toBe(0);
  expect(server.read('.claude/agents/coder.md')).toContain('You are coder.');
  expect(laptop.gitIn(server.dir, 'remote', 'get-url', 'origin')).toBe('https://git.example/shop.git');
  expect(laptop.gitIn(server.dir, 'branch', '--format=%(refname:short)')).toBe(`${change?.branch}\nmain`);
  expect([existsSync(laptop.path('.aweek')), existsSync(join(keptAt, 'config.json'))]).toEqual([false, true]);
  expect(laptop.git('status', '--porcelain')).toBe('');

  expect(await json(laptop, `show ${id}`)).toMatchObject({ state: 'ready', cost, change: { diff: change?.diff } });
  await type(laptop, `accept ${id} --yes`);
  expect(server.read('a.txt')).toBe('changed\n');
  expect((await errorOf(laptop, move)).message).toContain('no team to move');
});

test('a live run is stopped, and finishes with its uncommitted work in a clone that was set up already', async () => {
  const laptop = await repositoryWithCoder();
  const server = await sandbox({ script: steps(bash('cp half.txt whole.txt'), reportsDone) });
  laptop.gitIn(server.dir, 'init', '-q', '-b', 'main');
  laptop.gitIn(server.dir, 'pull', '-q', laptop.dir, 'main');
  const head = laptop.commit('b.txt', 'unpushed\n');
  const there = withCron(server);
  const { target } = cable(laptop, server);
  await server.aweek.setup.installHeartbeat({ scheduler: 'cron', confirmed: true });
  const isSilent = new Promise<void>((resolve) => {
    laptop.model.script = steps(bash('echo half > half.txt'), (request) => {
      resolve();
      return silence(request);
    });
  });
  const id = await laptop.plan('coder');
  const ticking = laptop.start(['heartbeat']);
  await Promise.all([isSilent, ticking.done]);

  await type(laptop, ['link', target, '--move', '--yes', '--no-heartbeat', '--json']);
  expect(there.entries()).toBe(0);
  expect(laptop.gitIn(server.dir, 'rev-parse', 'main')).toBe(head);
  server.moveClock(server.inMinutes(30));
  await server.tick();
  expect(await server.task(id)).toMatchObject({ status: 'completed' });
  expect(laptop.gitIn(server.dir, 'show', `aweek/coder/${id}:whole.txt`)).toBe('half');
});

test('a folder with a team, or with files that are no clone, is refused before anything changes', async () => {
  const laptop = await repositoryWithCoder();
  const server = await sandbox();
  const { target } = cable(laptop, server);
  server.write('notes.txt', 'Mine');
  expect(await errorOf(laptop, ['link', target, '--move', '--yes'])).toMatchObject({ code: 'EOTHER_REPOSITORY' });
  await server.hire('writer');
  const before = [laptop.snapshot(), server.snapshot()];
  expect(await errorOf(laptop, ['link', target, '--move', '--yes'])).toMatchObject({ code: 'EHAS_TEAM' });
  expect([laptop.snapshot(), server.snapshot()]).toEqual(before);
});

test('after each failure on the way the team stays, and the next try moves it', async () => {
  const { laptop, server, ssh, there, move, heartbeats } = await writerToMove();
  async function failsAndStays(cause: string) {
    expect((await errorOf(laptop, move)).message).toMatch(new RegExp(`${cause}.* The team stays here`, 's'));
    expect(heartbeats()).toEqual(STAYED);
    expect((await laptop.aweek.summary.team()).agents).toHaveLength(1);
  }
  there.write('denied');
  await failsAndStays('not allowed');
  rmSync(join(server.root, 'cron/denied'));

  ssh.fault({ cut: { at: 'activate', when: 'before' } });
  await failsAndStays('was lost');
  expect(existsSync(server.path('.aweek'))).toBe(false);

  ssh.fault({ cut: { at: 'receive', when: 'after', staysDown: true } });
  await failsAndStays('was lost');
  expect(readdirSync(server.path('.aweek/agents'))).toContain('writer.json');

  ssh.fault({ cut: { at: 'activate', when: 'after' } });
  expect(await type(laptop, move)).toContain('The team now lives on');
  expect(heartbeats()).toEqual(MOVED);
});

test.each([
  ['before', STAYED],
  ['after', MOVED],
] as const)(
  'with the server lost just %s it takes over, nothing runs here until a tick learns that',
  async (when, end) => {
    const { laptop, ssh, move, heartbeats } = await writerToMove();
    ssh.fault({ cut: { at: 'activate', when, staysDown: true } });
    for (const args of [move, ['heartbeat'], ['run', 'writer', 'Write']])
      expect(await errorOf(laptop, args)).toMatchObject({ code: 'EMOVE_UNSETTLED' });
    expect(await errorOf(laptop, ['link', '--remove'])).toMatchObject({ code: 'ENOT_CONFIRMED' });

    ssh.fault();
    await type(laptop, 'heartbeat');
    expect(heartbeats()).toEqual(end);
    expect((await json(laptop, 'link')).linked).toBe(end === MOVED);
    expect(await type(laptop, 'query --slugs')).toBe('writer\n');
  },
);

test('nothing changes the team while it is copied, and it goes on here if the move is killed', async () => {
  const { laptop, ssh, move, heartbeats } = await writerToMove();
  ssh.fault({ cut: { at: 'receive', when: 'hang' } });
  const moving = laptop.start(move);
  await eventually(() => ssh.sent().includes('"method":"receive"'));
  expect(await errorOf(laptop, ['delegate', 'writer', 'Write'])).toMatchObject({ code: 'EMOVING' });
  moving.child.kill('SIGKILL');
  await moving.done;

  ssh.fault({ isDown: true });
  await type(laptop, 'heartbeat');
  expect(await type(laptop, 'query --slugs')).toBe('writer\n');
  expect(heartbeats()).toEqual(STAYED);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
  'a move that %s ends leaves no copy of the secrets behind',
  async (signal) => {
    const { laptop, ssh, move } = await writerToMove();
    const scratch = () => readdirSync(laptop.env.TMPDIR).filter((name) => name.startsWith('aweek-link-'));
    ssh.fault({ cut: { at: 'receive', when: 'hang' } });
    const moving = laptop.start(move);
    await eventually(() => ssh.sent().includes('"method":"receive"'));
    expect(scratch()).toHaveLength(1);
    moving.child.kill(signal);
    await moving.done;
    expect([moving.child.signalCode, scratch()]).toEqual([signal, []]);
  },
);
