// `npm start`: the main job in a scratch project, and then the dashboard.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Command } from 'commander';
import { wrap } from '../src/cli/layout.ts';
import { openBrowser } from '../src/cli/serve/browser.ts';
import { bold, cyan, dim, print, safe, warn } from '../src/cli/terminal.ts';
import { AweekError, describeError } from '../src/core/errors.ts';
import { shellQuote } from '../src/core/text/text.ts';
import { stopEverything } from '../src/heartbeat/stop.ts';
import { ownProgram } from '../src/process/installation.ts';
import { RUNNERS } from '../src/runners/descriptions.ts';
import { createAweek, type Operations } from '../src/skills/registry.ts';
import { readConfig } from '../src/store/config.ts';
import { Project } from '../src/store/project.ts';
import { startDashboard } from './dashboard-process.ts';
import { CAST } from './demo/cast.ts';
import { CHANGE, makeRepository, REVISION } from './demo/change.ts';
import { TASKS, TOKEN_LIMIT } from './demo/errands.ts';
import { liveStage, type Stage, scriptedStage } from './demo/stage.ts';
import { hireTeam, makeUpHistory, PAST_WEEKS } from './demo/team.ts';

const SCRIPTED = `No account is used and nothing is billed. aweek and OpenCode are real, but the model is a script on loopback: its answers and token counts were written beforehand. For your own logged-in CLI, run \`npm start -- --live\`.`;
const LIVE = `This uses your own logged-in CLI and spends real tokens, on ${TASKS.length + 1} small tasks.`;
const PREVIEW_LINES = 12;

const { live, stay = process.stdout.isTTY && !process.env.CI } = new Command('npm start --')
  .option('--live', 'use your own logged-in OpenCode or Claude Code in place of the scripted model')
  .option('--stay', 'keep the dashboard open until Ctrl-C, as is usual on a terminal')
  .option('--no-stay', 'end once the dashboard has answered, as is usual in a pipe or in CI')
  .parse()
  .opts<{ live?: boolean; stay?: boolean }>();

const [node, program] = ownProgram('aweek');
const interrupt = new AbortController();
// Ctrl-C comes twice, from the terminal and from npm, so these listeners stay.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort());

function step(title: string, ...paragraphs: string[]): void {
  interrupt.signal.throwIfAborted();
  print(['', bold(title), paragraphs.map((text) => wrap(text))]);
}

function start({ dir, env }: Stage, args: string[], stdio: 'inherit' | 'ignore'): ChildProcess {
  return spawn(node, [program, ...args], { cwd: dir, env, stdio });
}

/** Shows a command and runs it, as its owner would. */
async function type(stage: Stage, ...args: string[]): Promise<void> {
  print(cyan(`$ aweek ${args.map(shellQuote).join(' ')}`));
  const [code] = await once(start(stage, args, 'inherit'), 'exit', interrupt);
  if (code !== 0) throw new AweekError('EDEMO', `\`aweek ${args.join(' ')}\` failed.`, 'The cause is above.');
}

async function showDeliverables(aweek: Operations): Promise<void> {
  for (const { agent, path, file } of (await aweek.deliverables.list()).deliverables) {
    const content = await aweek.deliverables.read({ agent, path });
    const lines = content.kind === 'text' ? safe(content.text).match(/.+/g) : [];
    print([dim(safe(file)), (lines ?? []).slice(0, PREVIEW_LINES).map((line) => `  ${line}`), '']);
  }
}

async function runWhatIsDue(stage: Stage, aweek: Operations): Promise<void> {
  await type(stage, 'heartbeat', '--wait');
  const unfinished = (await aweek.calendar.week()).tasks.find(({ status }) => status !== 'completed');
  if (unfinished) {
    const message = `"${unfinished.title}" did not complete. ${unfinished.reason ?? ''}`;
    throw new AweekError('EDEMO', message, unfinished.mend ?? '');
  }
}

async function mainJob(stage: Stage, aweek: Operations): Promise<void> {
  step('1. Hire a team', `The project is ${stage.dir}`);
  await hireTeam(stage);
  print(CAST.map(({ slug, description }) => `  ${slug.padEnd(12)}${description}`));

  step('2. Plan the week and approve it');
  const runAt = new Date().toISOString();
  for (const { agent, task } of TASKS) {
    await aweek.plan.adjust({ agent, changes: [{ op: 'add', task: { ...task, runAt } }] });
    await aweek.plan.approve({ agent });
    print(`  ${agent.padEnd(12)}${task.title} ${dim('(approved)')}`);
  }

  step(`3. Let the heartbeat run it in ${RUNNERS[readConfig(new Project(stage.dir)).runner].title}`);
  await runWhatIsDue(stage, aweek);

  step('4. What you got, and what it cost');
  await showDeliverables(aweek);
  await type(stage, 'usage', '--by', 'agent');
}

async function closeTheLoop(stage: Stage, aweek: Operations): Promise<void> {
  step('5. Read a change, send it back and merge it', `The engineer gets a branch of its own for "${CHANGE.title}".`);
  makeRepository(stage);
  const task = { ...CHANGE, tokenLimit: TOKEN_LIMIT, runAt: new Date().toISOString() };
  const { tasks } = await aweek.plan.adjust({ agent: 'engineer', changes: [{ op: 'add', task }] });
  const id = tasks[0]?.id ?? '';
  await aweek.plan.approve({ agent: 'engineer' });
  await runWhatIsDue(stage, aweek);
  await type(stage, 'show', id);
  await type(stage, 'revise', id, REVISION);
  await runWhatIsDue(stage, aweek);
  await type(stage, 'show', id, '--changes');
  await type(stage, 'accept', id, '--yes');
}

async function dashboard(stage: Stage): Promise<void> {
  const madeUp = `Only those ${TASKS.length + 1} tasks ran. The rest of what the dashboard shows is made up: the other work of this week and the next, ${PAST_WEEKS} past weeks and their spend, the routines, a draft, a question, a delegation and a failure.`;
  step('6. The dashboard', madeUp);
  await makeUpHistory(stage);
  const server = await startDashboard(stage, ['--no-open']);
  // With a real model, the made-up plan must never run.
  const heartbeat = stay && !live && start(stage, ['heartbeat', '--watch'], 'ignore');
  try {
    const { agents } = (await (await fetch(`${server.url}api/agents`)).json()) as { agents: unknown[] };
    const command = [node, program, '--project-dir', stage.dir].map(shellQuote).join(' ');
    if (!stay) return print(['', `It answered with ${agents.length} agents. To open it:`, cyan(`  ${command} serve`)]);
    print(['', `It is at ${bold(server.url)} until you press Ctrl-C. To try the commands that it offers:`]);
    print(cyan(`  alias aweek=${shellQuote(command)}`));
    openBrowser(server.url);
    if (!interrupt.signal.aborted) await once(interrupt.signal, 'abort');
  } finally {
    if (heartbeat) heartbeat.kill();
    await server.stop();
  }
}

let stage: Stage | undefined;
try {
  stage = live ? liveStage() : await scriptedStage();
  step('aweek: a team of agents that works a weekly calendar', live ? LIVE : SCRIPTED);
  const aweek = createAweek({ projectDir: stage.dir, env: stage.env });
  await mainJob(stage, aweek);
  await closeTheLoop(stage, aweek);
  await dashboard(stage);
} catch (error) {
  const { message, hint } = describeError(error);
  if (!interrupt.signal.aborted) warn(`\n${message}\n${hint}`);
  process.exitCode = 1;
} finally {
  if (stage) await stopEverything(new Project(stage.dir), stage.env);
  await stage?.close();
}
