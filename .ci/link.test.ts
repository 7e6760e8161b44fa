// A linked checkout over Debian's OpenSSH, to an ordinary user in another network namespace. It needs root.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../src/process/installation.ts';
import { refreshCopy } from '../src/service/copy.ts';
import { currentCopy } from '../src/service/places.ts';
import { atTerminal, CTRL_C, ENTER, json, type } from '../test/cli/typing.ts';
import { errorOf, writeProgram } from '../test/link/rig.ts';
import { repositoryWithCoder } from '../test/results/rig.ts';
import { eventually, sandbox } from '../test/support/sandbox.ts';
import { bash, reportsDone, silence, steps } from '../test/support/scripted-model.ts';
import { bringLoopback, twoMachines } from './network.ts';
import { startSshd } from './ssh.ts';

const OWNER = 54_321;

/** The server's programs are copies, since the checkout may be in a folder that only root can open. */
async function ordinaryServer() {
  const box = await sandbox({ setUp: false });
  const installation = { HOME: join(box.root, 'installation') };
  await refreshCopy(packageRoot, installation);
  const [node, standIn] = [join(box.root, 'node'), join(box.root, 'stand-in.mjs')];
  execFileSync('cp', [process.execPath, join(packageRoot, 'test/support/stand-in.mjs'), box.root]);
  writeProgram(join(box.home, 'bin/stand-in/claude'), `exec '${node}' '${standIn}' "$@"`);
  writeFileSync(join(box.home, '.bashrc'), 'echo Welcome to the server\n');
  const { server, visitor } = await twoMachines();
  const aweek = [node, join(realpathSync(currentCopy(installation)), 'dist/bin/aweek.js')];
  execFileSync('chown', ['-R', `${OWNER}:${OWNER}`, box.root]);
  await bringLoopback(server, box.model.url, box.root);
  const ssh = await startSshd({ box, server, laptop: visitor, aweek, uid: OWNER, shell: '/bin/bash' });
  return { box, host: server, ssh };
}

test('a team moves over OpenSSH, and is then driven from the laptop', async () => {
  const laptop = await repositoryWithCoder();
  const moved = await laptop.change('echo moved > a.txt');
  const { box: server, ssh } = await ordinaryServer();
  Object.assign(laptop.env, ssh.laptopEnv(laptop.env));
  await type(laptop, ['link', ssh.target, '--move', '--no-heartbeat', '--yes', '--json']);
  expect(statSync(server.path('.aweek')).uid).toBe(OWNER);
  await type(laptop, `link --fetch ${moved}`);
  await type(laptop, `accept ${moved} --head ${laptop.git('rev-parse', `aweek-link/aweek/coder/${moved}`)} --yes`);
  expect(server.read('a.txt')).toBe('moved\n');

  laptop.write('b.txt', 'uncommitted\n');
  server.model.script = steps(bash('cp b.txt c.txt'), reportsDone);
  const goal = `It's "done" $HOME \`id\` !! \\ 日本語`;
  const { task } = await laptop.exec('delegate-task', 'handoff', { to: 'coder', goal, remaining: ['Copy it.'] });
  await type(laptop, 'heartbeat --wait --json');
  expect(server.model.requests[0].prompt).toContain(goal);
  expect((await json(laptop, `show ${task.id}`)).change.diff).toMatch(/b\/c\.txt[\s\S]*\+uncommitted/);

  // Ctrl-C at a terminal also reaches ssh itself.
  server.model.script = silence;
  const asked = server.model.requests.length;
  const running = atTerminal(laptop, 'run coder');
  await running.on('What is to be done?', `Wait${ENTER}`);
  await eventually(() => server.model.requests.length > asked);
  await running.on('', CTRL_C);
  expect(await running.done).toMatchObject({ code: 130, screen: expect.stringMatching(/cancelled/i) });

  writeProgram(join(server.home, 'bin/stand-in/claude'), '[ -t 0 ] && echo "A terminal of $(id -u)"; exit 7');
  const opened = await atTerminal(laptop, `open ${task.id}`).done;
  expect(opened).toMatchObject({ code: 7, screen: expect.stringContaining(`A terminal of ${OWNER}`) });
});

test('the dashboard comes through with forwarding off, and a lost or refused connection is explained', async () => {
  const { host, ssh } = await ordinaryServer();
  const laptop = await sandbox({ setUp: false });
  Object.assign(laptop.env, ssh.laptopEnv(laptop.env));
  await type(laptop, ['link', ssh.target]);
  await laptop.exec('setup', 'init');
  await type(laptop, 'hire writer --description "The writer" --prompt Write.');

  const serving = laptop.start(['serve', '--port', '0', '--no-open']);
  const url = await eventually(() => /is at (\S+)/.exec(serving.output.stdout)?.[1]);
  expect(await (await fetch(`${url}api/agents`)).text()).toContain('The writer');
  expect(host.run('ss', '--listening', '--tcp', '--processes')).not.toContain('node');

  const { pid } = ssh.sshd;
  const childrenOf = (parent: string) =>
    readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8').match(/\d+/g) ?? [];
  for (const login of childrenOf(String(pid)).flatMap(childrenOf)) process.kill(Number(login), 'SIGKILL');
  expect(await serving.done).toMatchObject({ code: 1, stderr: expect.stringMatching(/was lost.* may have run/) });

  execFileSync('rm', [join(ssh.folder, 'server-bin/aweek')]);
  expect(await errorOf(laptop, ['summary'])).toMatchObject({ code: 'ELINK_NO_AWEEK' });
  writeFileSync(join(ssh.folder, 'authorized'), '');
  expect((await errorOf(laptop, ['summary'])).message).toMatch(/cannot be reached: .*Permission denied/);
  ssh.sshd.kill();
  await eventually(() => ssh.sshd.exitCode !== null || ssh.sshd.signalCode);
  expect((await errorOf(laptop, ['summary'])).message).toMatch(/Connection refused\. Nothing was run/);
  expect(readdirSync(laptop.dir)).toEqual([]);
});
