import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { FILE_OPTIONS } from '../../src/cli/link/bring.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { atTerminal, CTRL_C, ENTER, json, type } from '../cli/typing.ts';
import { eventually } from '../support/sandbox.ts';
import { report, reportsDone, silence, steps } from '../support/scripted-model.ts';
import { errorOf, linked, writeProgram } from './rig.ts';

test("every argument arrives as text, and none passes through the server's shell", async () => {
  const { laptop, server, ssh } = await linked();
  ssh.fault({ login: `printf 'Welcome\\n{"no":"line break"}'; echo 'A warning' >&2` });
  const prompt = `--it's "a" $HOME \`id\` $(id) !! * ~ \\n;|&\n\t日本語 🙂 aweek-link:{}`;
  const { task } = JSON.parse(await type(laptop, ['delegate', 'writer', '--json', '--title', 'T', '--', prompt]));
  expect((await server.task(task.id)).prompt).toBe(prompt);
  expect(ssh.calls().at(-1)?.slice(-3)).toEqual(['--', 'me@server', 'aweek __linked']);
});

test('stdout, stderr and the exit code are those of the command on the server', async () => {
  const { laptop, server } = await linked();
  for (const line of ['query', 'why nobody', 'delete writer', 'pause', 'exec summary agent {"agent":"x"}'])
    expect(await laptop.cli(line.split(' ')), line).toEqual(await server.cli(line.split(' ')));
  expect(await type(laptop, ['__complete', '--', 'pause', 'w'])).toBe('writer\n');
});

test('every option or argument that names a file has been thought of', () => {
  const named = (command: CommandUnknownOpts): string[] => [
    ...command.options.flatMap(({ flags, long = '' }) => (/[<[](file|dir|folder|path)/.test(flags) ? long : [])),
    ...command.registeredArguments.flatMap((each) =>
      /^(file|dir|folder|path)/.test(each.name()) ? command.name() : [],
    ),
    ...command.commands.filter((each) => each.name() !== 'work').flatMap(named),
  ];
  const onTheLaptop = [...FILE_OPTIONS, '--project-dir', '--input-json', '--file', '--build-dir', 'create', 'export'];
  const onTheServer = ['--produces', '--read-path'];
  expect(new Set(named(buildProgram()))).toEqual(new Set([...onTheLaptop, ...onTheServer]));
});

test("the files that a command reads are the laptop's, and so is stdin", async () => {
  const { laptop, server } = await linked();
  server.write('prompt.md', 'From the server');
  laptop.write('prompt.md', 'From the laptop');
  expect((await json(laptop, 'delegate writer --prompt-file prompt.md')).task.prompt).toBe('From the laptop');
  expect(await type(laptop, 'delegate writer --prompt-file - --json', { stdin: 'Piped' })).toContain('"Piped"');
  expect((await errorOf(laptop, ['run', 'writer', '--prompt-file', 'no.md'])).message).toContain('no.md: cannot be');

  const strategy = `${(await server.aweek.plan.readStrategy({ agent: 'writer' })).text}\nBe brief.\n`;
  laptop.write('plan.md', strategy);
  await type(laptop, 'plan strategy writer --file plan.md');
  expect(server.read('.aweek/agents/writer/plan.md')).toContain('Be brief.');
  laptop.write('input.json', '{"fact":"We ship on Thursdays."}');
  await type(laptop, 'exec memory add --input-json input.json');
  expect(JSON.stringify(await server.aweek.memory.read({}))).toContain('Thursdays');
});

test("a secret of the laptop's shell goes only to the command that reads it, which may also read stdin", async () => {
  const { laptop, ssh } = await linked();
  const env = { AWEEK_DATABASE_URL: 'secret-address', SLACK_BOT_TOKEN: 'secret-token', API_KEY: 'secret-key' };
  await type(laptop, 'query', { env });
  expect(ssh.sent()).not.toContain('secret-');
  expect((await errorOf(laptop, ['machines', 'connect'], { env })).message).toMatch(/^AWEEK_DATABASE_URL is not a/);
  expect(ssh.sent().match(/secret-\w+/g)).toEqual(['secret-address']);
  expect(await errorOf(laptop, ['machines', 'connect'], { stdin: 'piped' })).toMatchObject({ code: 'EDATABASE_URL' });
});

test("export, apply and hire use the laptop's folders", async () => {
  const { laptop, server } = await linked();
  expect(await json(laptop, 'export team')).toMatchObject({ folder: laptop.path('team'), agents: 1 });
  const file = 'team/agents/writer/agent.md';
  laptop.write(file, laptop.read(file).replace('You are writer.', 'You write sonnets.'));
  expect((await errorOf(laptop, ['export', 'team'])).message).toContain('edits in team that were never applied');

  expect(await type(laptop, 'apply team --yes')).toContain('Applied team.');
  expect(server.read('.claude/agents/writer.md')).toContain('You write sonnets.');
  expect((await laptop.exec('team', 'diff', { source: 'team' })).changes).toEqual([]);
  expect((await json(laptop, 'hire poet --template team --yes')).slug).toBe('poet');

  await server.aweek.manage.delete({ agent: 'writer', confirmed: true });
  expect((await json(laptop, 'export team')).removed).toContain('agents/writer/agent.md');
  expect(readdirSync(laptop.path('team/agents'))).toEqual(['poet']);
  expect(existsSync(server.path('team'))).toBe(false);
});

test('a subagent that only the laptop has is listed, and copied to the server once it is hired', async () => {
  const { laptop, server } = await linked();
  const identity = (name: string) =>
    `---\nname: ${name}\ndescription: From the laptop\nmodel: haiku\n---\n\nBe kind.\n`;
  for (const name of ['writer', 'tester', '../../../home/.claude/agents/critic'])
    laptop.write(`.claude/agents/${name}.md`, identity(basename(name)));
  expect((await laptop.exec('hire', 'discover')).subagents).toMatchObject([
    { slug: 'critic', hired: false },
    { slug: 'tester', hired: false },
    { slug: 'writer', hired: true, description: 'The writer' },
  ]);
  await errorOf(laptop, ['exec', 'hire', 'adopt', '{"slugs":["tester","nobody"]}']);
  expect((await json(laptop, 'hire critic')).taken).toMatchObject([{ slug: 'critic', model: 'haiku' }]);
  expect(readdirSync(server.path('.claude/agents'))).toEqual(['critic.md', 'writer.md']);
  expect(server.read('.claude/agents/critic.md')).toBe(identity('critic'));
});

test('an archive comes to the laptop and goes back, and leaves no copy on the server', async () => {
  const { laptop, server } = await linked();
  const [deliverable, bytes] = ['.aweek/agents/writer/artifacts/task-1/noise.bin', randomBytes(4_500_000)];
  server.write(deliverable, bytes);
  const file = join(laptop.root, 'team.bundle');
  const made = await json(laptop, 'backup ../team.bundle');
  expect(made).toMatchObject({ file, bytes: statSync(file).size });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await errorOf(laptop, ['backup', file])).message).toContain(`This overwrites ${file}`);

  await server.aweek.manage.delete({ agent: 'writer', confirmed: true });
  laptop.write('bad.bundle', 'nonsense');
  expect((await errorOf(laptop, ['restore', 'bad.bundle'])).message).toContain(`${laptop.path('bad.bundle')} cannot`);
  expect((await laptop.cli(['restore', file, '--yes'])).code).toBe(0);
  expect(readFileSync(server.path(deliverable)).equals(bytes)).toBe(true);
  await eventually(() => readdirSync(server.env.TMPDIR).every((name) => !name.startsWith('aweek-link-')));
});

test('questions are asked at the terminal, in colour, and the editor is the one on the laptop', async () => {
  const { laptop, server, ssh } = await linked();
  const asking = atTerminal(laptop, 'delegate writer');
  // No shell is there to take over, so it continues at once after Ctrl-Z.
  await asking.on('What is to be done?', '\x1a');
  await eventually(() => /"method":"keys".*\{"id":\d+\}/s.test(ssh.sent()));
  await asking.on('', `Write é${ENTER}`);
  expect(await asking.done).toMatchObject({ code: 0, screen: expect.stringContaining('Sent to writer.') });
  expect((await server.aweek.calendar.week()).tasks).toMatchObject([{ title: 'Write é' }]);

  const deleting = atTerminal(laptop, 'delete writer');
  await deleting.on('Go ahead?', CTRL_C);
  expect(await deleting.done).toMatchObject({ code: 1, raw: expect.stringContaining('\x1b[31mCancelled.') });

  const EDITOR = join(laptop.root, 'editor');
  writeProgram(EDITOR, 'echo "Edited in $HOME" >> "$1"');
  expect((await atTerminal(laptop, 'plan strategy writer --edit', { EDITOR }).done).code).toBe(0);
  expect(server.read('.aweek/agents/writer/plan.md')).toContain(`Edited in ${laptop.home}`);
});

test('the walk through the inbox takes single keys, and a conversation opens at a terminal on the server', async () => {
  const { laptop, server, ssh } = await linked({ script: steps(report('failed', 'No luck.'), 'Failed.') });
  const id = await server.plan('writer');
  await server.tick();
  expect(await type(laptop, `open ${id}`)).toMatch(/^ssh -t me@server 'cd .* && claude /);
  writeProgram(join(server.root, 'bin/claude'), '[ -t 0 ] && echo "A terminal in $PWD"; exit 7');
  const opened = await atTerminal(laptop, `open ${id}`).done;
  expect(opened).toMatchObject({ code: 7, screen: expect.stringContaining(`A terminal in ${server.dir}`) });
  expect(ssh.calls().at(-1)?.at(-1)).toMatch(/^aweek __linked \w+$/);

  const walk = atTerminal(laptop, 'review');
  await walk.on('q quit', 'r');
  expect((await walk.done).screen).toContain('Reopened.');
});

test('Ctrl-C cancels a job and ends a command that follows runs, but a lost laptop leaves the job running', async () => {
  const { laptop, server } = await linked({ script: silence });
  const statuses = async () => (await server.aweek.calendar.week()).tasks.map(({ status }) => status).sort();
  const running = atTerminal(laptop, 'run writer Write');
  await eventually(() => server.model.requests.length > 0);
  await running.on('', CTRL_C);
  expect((await running.done).code).toBe(130);
  expect(await statuses()).toEqual(['skipped']);

  const asked = server.model.requests.length;
  let goOn = () => {};
  const held = new Promise<void>((resolve) => (goOn = resolve));
  server.model.script = (request) => held.then(() => reportsDone(request));
  const lost = laptop.start(['run', 'writer', 'Write again']);
  await eventually(() => server.model.requests.length > asked);
  lost.child.kill('SIGKILL');
  const following = laptop.start(['logs', '-f']);
  await eventually(() => following.output.stdout.includes('Write again'));
  following.child.kill('SIGINT');
  await following.done;
  expect(following.child.signalCode).toBe('SIGINT');
  goOn();
  await eventually(async () => (await statuses())[0] === 'completed');
});

test('aweek mcp calls the server, writes files here, and outlasts a lost connection', async () => {
  const { laptop, server, ssh } = await linked();
  const [command, script] = ownProgram('aweek');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args: [script, 'mcp'], env: laptop.env, cwd: laptop.dir }));
  onTestFinished(() => client.close());
  const call = async (name: string, input = {}) => JSON.stringify(await client.callTool({ name, arguments: input }));

  ssh.fault({ cut: { at: 'call', when: 'after' } });
  expect(await call('delegate-task_send', { to: 'writer', prompt: 'Write' })).toContain('may have run');
  const answers = await Promise.all([call('summary_team'), call('team_export', { folder: 'team' })]);
  expect(answers).toEqual([expect.stringContaining('The writer'), expect.stringContaining(laptop.path('team'))]);
  expect(laptop.read('team/agents/writer/agent.md')).toContain('You are writer.');
  expect((await server.aweek.calendar.week()).tasks).toHaveLength(1);
});

test("aweek serve shows the server's dashboard on a port of the laptop, until Ctrl-C", async () => {
  const { laptop, server } = await linked();
  const large = randomBytes(3_000_000);
  laptop.write('build/index.html', '<title>Built here</title>');
  server.write('.aweek/agents/writer/artifacts/task-1/large.bin', large);
  for (const opener of ['xdg-open', 'open']) writeProgram(join(laptop.root, 'ssh', opener), 'echo "$1" > opened');
  const token = 'a-token-of-the-laptop';
  const serving = laptop.start(['serve', '--port', '0', '--build-dir', 'build'], { env: { AWEEK_SERVE_TOKEN: token } });
  const url = await eventually(() => /on me@server is at (\S+)/.exec(serving.output.stdout)?.[1]);
  const get = (path: string) => fetch(url + path, { headers: { Authorization: `Bearer ${token}` } });

  expect((await fetch(`${url}api/agents`)).status).toBe(401);
  expect(await (await get('')).text()).toContain('Built here');
  const [{ path }] = (await server.aweek.deliverables.list({})).deliverables;
  const downloads = [1, 2].map(async () => (await get(`api/agents/writer/file?path=${path}`)).arrayBuffer());
  for (const bytes of await Promise.all(downloads)) expect(large.equals(Buffer.from(bytes))).toBe(true);
  await eventually(() => existsSync(laptop.path('opened')) && laptop.read('opened') === `${url}\n`);
  expect(await errorOf(laptop, ['serve', '--port', new URL(url).port])).toMatchObject({ code: 'EPORT_BUSY' });

  serving.child.kill('SIGINT');
  expect(await serving.done).toMatchObject({ code: 0, stderr: '' });
  await expect(get('')).rejects.toThrow();
});
