// The first release makes a project and works it until Wednesday, from its installed heartbeat. Then aweek is upgraded,
// in the middle of a run. Nothing here runs `aweek heartbeat`: every run is started by the job that the release installed.
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '../src/process/installation.ts';
import { scheduledSandbox } from '../test/service/scheduled-sandbox.ts';
import { latch } from '../test/slack/workspace.ts';
import { makeRepository } from '../test/support/repository.ts';
import { deliverablesIn, eventually } from '../test/support/sandbox.ts';
import { aweekTool, report, type Script, steps, writeFile } from '../test/support/scripted-model.ts';
import { buildFirstRelease, installPackage, nodeWithClock } from './first-release.ts';

const WEEK = '2027-W10';
const DAYS = { mon: '08', tue: '09', wed: '10', thu: '11', fri: '12' };
const at = (day: keyof typeof DAYS, time: string) => `2027-03-${DAYS[day]}T${time}:00+01:00`;

function team(longRunEnds: Promise<void>): Script {
  const done = [report('done', 'Done.'), 'Done.'];
  return (request) => {
    const title = /^## Task: (.*)$/m.exec(request.prompts[0])?.[1] ?? '';
    const save = (text: string) => writeFile(join(deliverablesIn(request.prompts[0]), 'page.md'), text);
    if (request.prompts[0].includes('submit_plan'))
      return steps(
        aweekTool('submit_plan', { tasks: [{ title: 'Spring sale', prompt: 'Plan it.' }] }),
        ...done,
      )(request);
    if (request.prompts.length > 1) return steps(save(`${title}, second turn\n`), ...done)(request);
    const scripts: Record<string, Script> = {
      Newsletter: steps(aweekTool('ask_owner', { question: 'Which month?' }), 'I have asked.'),
      'Price list': steps(writeFile('prices.md', 'Tea: 4\n'), ...done),
      'Stock count': steps(() => longRunEnds.then(() => ({ calls: [save('12 crates\n')] })), ...done),
    };
    return (scripts[title] ?? steps(save(`${title}\n`), ...done))(request);
  };
}

async function machine(script: Script) {
  const box = await scheduledSandbox({ setUp: false, script });
  const node = nodeWithClock(join(box.root, 'node'));
  const installed = join(box.root, 'aweek');
  const program = join(installed, 'dist/bin/aweek.js');

  /** The `aweek` that is installed at the moment. It rejects unless the command succeeds. */
  function start(args: string[], stdin = '') {
    const started = promisify(execFile)(node.path, [program, ...args], { cwd: box.dir, env: box.env });
    started.child.stdin.on('error', () => {}).end(stdin);
    return started;
  }
  const exec = async (module: string, name: string, input = {}) =>
    JSON.parse((await start(['exec', module, name, '--input-json', '-'], JSON.stringify(input))).stdout);

  const lastTick = () => JSON.parse(box.read('.aweek/heartbeat/last-tick.json')).at;

  /** Does what cron does with the table's line at that time, and returns once the tick has looked at the calendar. */
  async function cronFires(time: string) {
    // A tick that a command woke keeps the clock that it started with, and would store that time over the new one.
    await box.ticksEnded();
    node.moveClock(time);
    const [, command] = /^(?:[*\d]\S* ){5}(.*)$/m.exec(box.tools.read('table'));
    execFileSync('/bin/sh', ['-c', command], { cwd: box.home, env: { HOME: box.home, PATH: '/usr/bin:/bin' } });
    await eventually(() => Date.parse(lastTick()) >= Date.parse(time));
  }
  const jobsCopy = () => realpathSync(join(box.home, '.local/share/aweek/current'));
  return { box, node, installed, start, exec, cronFires, jobsCopy };
}

test('a project that the first release left in mid-week opens after an upgrade, and its job finishes the week', async () => {
  const longRun = latch();
  const { box, node, installed, start, exec, cronFires, jobsCopy } = await machine(team(longRun.held));
  const work = (time: string) => cronFires(time).then(box.jobIdle);
  const calendar = async () => (await exec('calendar', 'week', { week: WEEK })).tasks;
  const statuses = async () => (await calendar()).map(({ title, status }) => `${title}: ${status}`);
  const requestsFor = (title: string) =>
    box.model.requests.filter(({ prompts }) => prompts[0].includes(`Task: ${title}`));

  // Monday to Wednesday, on the first release.
  buildFirstRelease(join(box.root, 'first-release'));
  installPackage(join(box.root, 'first-release'), installed);
  node.moveClock(at('mon', '07:30'));
  await expect(exec('results', 'list')).rejects.toThrow(/results/);
  const git = makeRepository(box);
  await exec('setup', 'init', { timeZone: 'Europe/Berlin', runner: 'claude' });
  const task = (title: string, runAt: string, more = {}) => ({ title, prompt: 'Do it.', runAt, ...more });
  const plans = {
    writer: [
      task('Sales report', at('mon', '09:00'), { verify: { files: ['page.md'] } }),
      task('Newsletter', at('tue', '09:00')),
      task('Weekly letter', at('fri', '09:00')),
    ],
    clerk: [
      task('Price list', at('tue', '09:00'), { isolation: 'worktree' }),
      task('Stock count', at('wed', '09:00')),
      task('Reorder', at('thu', '09:00'), { after: ['#2'] }),
    ],
  };
  for (const [agent, tasks] of Object.entries(plans)) {
    await exec('hire', 'create', { name: agent, description: 'Helps', systemPrompt: 'You help.', access: 'edit' });
    box.giveKey(agent);
    await exec('plan', 'adjust', { agent, changes: tasks.map((each) => ({ op: 'add', task: each })) });
    await exec('plan', 'approve', { agent });
  }
  await exec('plan', 'writeStrategy', { agent: 'writer', text: '## Long-term goals\n- Sell more tea\n' });
  await exec('memory', 'add', { agent: 'writer', fact: 'Prices are in euros.' });
  await exec('routines', 'add', { agent: 'writer', title: 'Orders', prompt: 'Do it.', cron: '30 8 * * 2,4' });
  await exec('setup', 'installHeartbeat', { scheduler: 'cron', confirmed: true });
  await box.jobIdle();
  await work(at('mon', '09:00'));
  await work(at('tue', '09:00'));
  await cronFires(at('wed', '09:00'));
  await eventually(() => requestsFor('Stock count').length > 0);

  const midWeek = await statuses();
  expect(midWeek.toSorted()).toEqual([
    'Newsletter: blocked',
    'Orders: completed',
    'Orders: pending',
    'Price list: completed',
    'Reorder: pending',
    'Sales report: completed',
    'Stock count: in-progress',
    'Weekly letter: pending',
  ]);
  const id = Object.fromEntries((await calendar()).map((each) => [each.title, each.id]));
  const spent = (await exec('usage', 'breakdown')).total.tokens;
  const [oldCopy, table] = [jobsCopy(), box.tools.read('table')];

  // The upgrade. Its first command brings the job's copy along, and the run under way keeps the old one.
  installPackage(packageRoot, installed);
  expect(await statuses()).toEqual(midWeek);
  expect(jobsCopy()).not.toBe(oldCopy);
  expect(box.jobProcesses().join('\n')).toContain(`${oldCopy}/dist/bin/worker.js`);

  // Everything opens.
  expect(await exec('summary', 'team')).toMatchObject({
    issues: [],
    heartbeat: { state: 'healthy', scheduler: 'cron' },
    agents: [
      { slug: 'clerk', state: 'running' },
      { slug: 'writer', state: 'idle' },
    ],
  });
  expect((await exec('usage', 'breakdown')).total.tokens).toBe(spent);
  const pages = [
    [['inbox'], 'Which month?'],
    [['show', id['Sales report']], 'page.md'],
    [['show', id['Price list']], '+Tea: 4'],
    [['logs', id.Newsletter], 'I have asked.'],
    [['why', id.Reorder], 'Reorder'],
    [['routines'], 'Orders'],
    [['memory', 'writer'], 'Prices are in euros.'],
    [['plan', 'strategy', 'writer'], 'Sell more tea'],
    [['review'], '3 of 8 tasks done (1 verified), 1 blocked, 4 open'],
    [['notifications'], 'Newsletter'],
    [['doctor'], 'Installed in cron'],
  ] as const;
  for (const [args, text] of pages)
    expect(await start([...args]), args.join(' ')).toEqual({ stdout: expect.stringContaining(text), stderr: '' });

  // The new version's tick leaves the old version's run alone, which then ends as it would have.
  await cronFires(at('wed', '09:10'));
  await box.ticksEnded();
  longRun.release();
  await box.jobIdle();
  expect(await exec('tasks', 'show', { id: id['Stock count'] })).toMatchObject({
    task: { status: 'completed' },
    runs: [{ outcome: 'completed', tokens: 330 }],
  });

  // An answer and a revision wake the job, and each goes on in the conversation that the first release began.
  await start(['answer', id.Newsletter, 'For April.']);
  await start(['revise', id['Sales report'], 'Make it shorter.']);
  await eventually(() => requestsFor('Sales report').some(({ prompts }) => prompts[1]?.includes('Make it shorter.')));
  await eventually(() => requestsFor('Newsletter').some(({ prompts }) => prompts[1]?.includes('For April.')));
  await box.jobIdle();
  expect((await start(['show', id['Sales report'], '--changes'])).stdout).toContain('+Sales report, second turn');
  await start(['accept', id['Price list'], '--yes']);
  expect(git(box.dir, 'show', 'HEAD:prices.md')).toBe('Tea: 4');

  // The rest of the week, each task once, and Friday's draft of the next.
  await work(at('thu', '09:00'));
  await work(at('fri', '16:00'));
  const week = await calendar();
  expect(week.filter(({ status }) => status !== 'completed')).toEqual([]);
  expect(
    week
      .filter(({ plansWeek }) => !plansWeek)
      .map(({ title, runs }) => `${title}: ${runs.length}`)
      .sort(),
  ).toEqual([
    'Newsletter: 2',
    'Orders: 1',
    'Orders: 1',
    'Price list: 1',
    'Reorder: 1',
    'Sales report: 2',
    'Stock count: 1',
    'Weekly letter: 1',
  ]);
  expect((await exec('plan', 'show', { agent: 'writer', week: '2027-W11' })).tasks).toContainEqual(
    expect.objectContaining({ title: 'Spring sale', draft: true }),
  );
  const { input, output } = box.model.reported;
  expect((await exec('usage', 'breakdown')).total.tokens).toBe(input + output);
  expect((await exec('backup', 'list')).snapshots).not.toEqual([]);

  // The owner never had to install the job again, and the new version can remove it.
  expect(box.tools.read('table')).toBe(table);
  expect(readFileSync(JSON.parse(box.read('.aweek/heartbeat/job.json')).launcher, 'utf8')).toContain('state.json');
  expect(() => readFileSync(box.path('.aweek/heartbeat/faults.log'), 'utf8')).toThrow('ENOENT');
  await start(['service', 'remove', '--yes']);
  expect(box.tools.read('table')).toBe('');
});
