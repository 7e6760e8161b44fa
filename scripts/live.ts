// `npm run test:live`: what the other tests can only script, tried with the user's own model and Slack app.
// Progress goes to stderr, and the table to paste goes to stdout.
import { confirm } from '@clack/prompts';
import { publicModelName } from '../src/cli/setup/doctor-redaction.ts';
import { versionsOf } from '../src/cli/setup/doctor-report.ts';
import { print, warn } from '../src/cli/terminal.ts';
import { formatTokens, formatUsd } from '../src/core/budget/usage.ts';
import { AweekError, describeError } from '../src/core/errors.ts';
import { plural, shellQuote } from '../src/core/text/text.ts';
import type { Check as DoctorCheck } from '../src/skills/doctor/check.ts';
import { LARGEST_STEP, teamLimitUnder } from './live/cap.ts';
import { readOptions } from './live/options.ts';
import { type Check, Finding, markdownTable, type Row, rowOf } from './live/rows.ts';
import { explainSlackError, SLACK_CHECKS, type SlackAccess, slackAccessIn, type Workspace } from './live/slack.ts';
import { TASKS } from './live/tasks.ts';
import { Trial } from './live/trial.ts';

const options = readOptions();
const interrupt = new AbortController();
const { signal } = interrupt;
// Ctrl-C comes twice, from the terminal and from npm, so these listeners stay.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interrupt.abort());

function chosen<Subject>(group: string, checks: Check<Subject>[]): Check<Subject>[] {
  return checks.filter(({ name }) => options.only?.some((each) => each === group || each === name) ?? true);
}
const [tasks, slackChecks] = [chosen('model', TASKS), chosen('slack', SLACK_CHECKS)];

async function checkLogin(trial: Trial): Promise<DoctorCheck[]> {
  await trial.setUp();
  // The doctor judges a login by the agents that use it.
  await trial.hire('visitor', 'nothing');
  const { checks } = await trial.aweek.doctor.logins();
  await trial.aweek.manage.delete({ agent: 'visitor', deleteIdentity: true, confirmed: true });
  const failed = checks.find(({ status }) => status === 'fail');
  if (!failed) return checks;
  const message = failed.message.replace(' (for visitor)', '');
  throw new AweekError(
    'ENO_LOGIN',
    message,
    'Install OpenCode or Claude Code and log in, or choose one with --runner.',
  );
}

async function getConsent(logins: DoctorCheck[], slack: SlackAccess | undefined): Promise<void> {
  if (tasks.length > 0) {
    warn(
      `This gives a real model ${plural(tasks.length, 'small task')}, under a cap of ${formatTokens(options.cap)} tokens.`,
    );
    for (const { message } of logins) warn(message.replace(' (for visitor)', ''));
  }
  if (slack) warn(`It posts in the Slack DM of ${slack.owner}. Stop any \`aweek serve\` that uses the same app first.`);
  if (options.yes) return;
  if (!process.stdin.isTTY) throw new AweekError('ENOT_CONFIRMED', 'Nothing was run.', 'Add --yes to go ahead.');
  if ((await confirm({ message: 'Go ahead?', initialValue: false, output: process.stderr })) !== true)
    throw new AweekError('EDECLINED', 'Nothing was run.', '');
}

async function trySlack(access: SlackAccess | undefined): Promise<Row[]> {
  const workspace: Workspace | undefined = access && {
    ...access,
    pressWithinSec: options.pressWithin,
    signal,
    tell: warn,
  };
  const rows: Row[] = [];
  for (const check of slackChecks) {
    async function run(): Promise<void> {
      if (!workspace) throw new Finding('skip', 'No Slack tokens are set.');
      if (signal.aborted) throw new Finding('skip', 'The suite was interrupted.');
      await check.run(workspace);
    }
    rows.push(announced(await rowOf({ ...check, run }, undefined, explainSlackError)));
  }
  return rows;
}

/** The message may hold a path, so only the code goes in the table. */
function explainFault(error: unknown): string {
  const { code, message, hint } = describeError(error);
  warn(`${message} ${hint}`);
  return `aweek itself failed (${code}).`;
}

async function tryModel(trial: Trial): Promise<Row[]> {
  signal.addEventListener('abort', () => void trial.stopWork().catch(explainFault));
  const rows: Row[] = [];
  for (const task of tasks) {
    const before = await trial.spent();
    const run = (): Promise<void> => trial.refuseIfStopped().then(() => task.run(trial));
    const row = await rowOf({ ...task, run }, undefined, explainFault);
    await trial.stopWork();
    rows.push(announced({ ...row, tokens: (await trial.spent()).tokens - before.tokens }));
  }
  return rows;
}

function announced(row: Row): Row {
  warn(`${row.name}: ${row.result}`);
  return row;
}

async function describeSpend(trial: Trial): Promise<{ line: string; isOverCap: boolean }> {
  const { rows, total } = await trial.aweek.usage.breakdown({ by: ['model'] });
  const models = [...new Set(rows.map(({ model }) => publicModelName(model)))].join(', ') || 'no model';
  const amount = `${total.estimated ? 'about ' : ''}${formatTokens(total.tokens)} tokens`;
  const isOverCap = total.tokens > options.cap;
  const excess = isOverCap ? ` **The cap was passed**, by requests of over ${formatTokens(LARGEST_STEP)} tokens.` : '';
  const cost = `${formatUsd(total.costUsd)} at list price`;
  return { line: `Spent ${amount} of ${formatTokens(options.cap)} (${cost}), on ${models}.${excess}`, isOverCap };
}

/** True if something passed, nothing failed and the suite ran to its end. */
async function runSuite(trial: Trial | undefined): Promise<boolean> {
  const slack = slackChecks.length > 0 ? slackAccessIn(process.env) : undefined;
  const logins = trial ? await checkLogin(trial) : [];
  await getConsent(logins, slack);
  // Slack goes first, since its button needs somebody who is still there.
  const slackRows = await trySlack(slack);
  const rows = [...(trial ? await tryModel(trial) : []), ...slackRows];
  const spend = trial && (await describeSpend(trial));
  const count = (result: Row['result']): number => rows.filter((row) => row.result === result).length;
  const versions = Object.entries(versionsOf(logins)).map((pair) => pair.join(' '));
  print([
    ['### aweek live suite', '', versions.join(', '), ''],
    markdownTable(rows),
    ['', `${count('pass')} passed, ${count('fail')} failed, ${count('skip')} skipped.`, spend?.line],
  ]);
  if (count('fail') > 0 && trial && !options.keep)
    warn('To read the transcripts, run it again with --keep and --only.');
  return count('pass') > 0 && count('fail') === 0 && !spend?.isOverCap && !signal.aborted;
}

let trial: Trial | undefined;
try {
  // Agents get neither Slack's tokens nor the settings of the user's own aweek.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(SLACK|AWEEK)_/.test(name)));
  if (tasks.length > 0) trial = new Trial({ ...options, env, teamLimit: teamLimitUnder(options.cap), signal });
  if (!(await runSuite(trial))) process.exitCode = 1;
} catch (error) {
  const { message, hint } = describeError(error);
  warn(`${message} ${hint}`.trim());
  process.exitCode = 1;
} finally {
  await trial?.close(options.keep === true);
  if (trial && options.keep) warn(`To list its runs: aweek logs --project-dir ${shellQuote(trial.project.dir)}`);
}
