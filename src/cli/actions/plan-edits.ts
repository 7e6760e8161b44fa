import { invalidInput } from '../../core/errors.ts';
import { plural, titleFrom } from '../../core/text/text.ts';
import { MINUTE, toMs } from '../../core/time/instant.ts';
import { currentWeekKey, formatDuration } from '../../core/time/time.ts';
import type { Change } from '../../skills/plan/changes.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import { taskId } from '../define.ts';
import type { Session } from '../session.ts';
import { type Lines, yellow } from '../terminal.ts';
import { looksLikeWeek, parseTime, parseWeek } from '../typed.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { commandLines, taskLine, whenInFull } from '../views/tasks.ts';
import { heartbeatWarning } from './heartbeat-warning.ts';
import { given, givenPrompt, isNone, readPrompt, readWork, readWorkEdits, type WorkOptions } from './work.ts';

interface TaskOptions extends WorkOptions {
  at?: string;
  week?: string;
  after?: string[];
}

function readPlace({ at, week }: TaskOptions, timeZone: string): { runAt?: string; week?: string } {
  return {
    runAt: given(at, (typed) => parseTime(typed, timeZone)),
    week: given(week, (typed) => parseWeek(typed, timeZone)),
  };
}

function outlook(cli: Session, task: TaskView): Lines {
  const { timeZone, staleTaskWindowMs } = cli.config;
  const late =
    task.runAt && task.ifMissed !== 'run'
      ? ` A task that is over ${formatDuration(staleTaskWindowMs)} late is skipped.`
      : '';
  if (task.status !== 'pending') return nextStep(task.mend);
  const past = task.runAt ? toMs(task.runAt) < Date.now() - MINUTE : task.week < currentWeekKey(timeZone, Date.now());
  return [
    paragraph(`${task.agent} ${task.draft ? 'would run' : 'runs'} it ${whenInFull(task, timeZone)}.`),
    past && yellow(`That time has passed.${late}`),
    task.draft
      ? ['It is a draft until you approve it.', nextStep(`aweek plan approve ${task.agent}`)]
      : heartbeatWarning(cli),
  ];
}

async function apply(cli: Session, agent: string, change: Change): Promise<void> {
  const result = await cli.aweek.plan.adjust({ agent, changes: [change] });
  cli.show(result, ({ tasks }) => [tasks.map((task) => [taskLine(task), outlook(cli, task)]), commandLines(result)]);
}

export async function add(cli: Session, agent: string, typed: string | undefined, options: TaskOptions): Promise<void> {
  const { timeZone } = cli.config;
  const asking = cli.interactive && typed === undefined && options.promptFile === undefined;
  if (asking) await cli.aweek.plan.readStrategy({ agent });
  const work = readWork(options);
  const place = readPlace(options, timeZone);
  const prompt = await readPrompt(cli, typed, options);
  if (asking && !place.runAt && !place.week) {
    const read = (at: string): string | undefined => (at.trim() ? parseTime(at, timeZone) : undefined);
    place.runAt = read(await cli.askText('When? Such as "mon 9am", or nothing for any time this week', read));
  }
  const title = work.title ?? titleFrom(prompt);
  await apply(cli, agent, { op: 'add', task: { ...work, ...place, title, prompt, after: options.after } });
}

export async function edit(cli: Session, id: string, options: TaskOptions & { prompt?: string }): Promise<void> {
  const { task, timeZone } = await cli.aweek.tasks.show({ id });
  const untimed = isNone(options.at);
  const set = {
    ...readWorkEdits(options, task.verify),
    ...readPlace(untimed ? { week: options.week } : options, timeZone),
    ...(untimed && { runAt: null }),
    prompt: await givenPrompt(options.prompt, options.promptFile),
    after: options.after?.some(isNone) ? null : options.after,
  };
  if (Object.values(set).every((value) => value === undefined))
    throw invalidInput('No change is given.', 'See what can be changed with `aweek plan edit --help`.');
  await apply(cli, task.agent, { op: 'update', id, set });
}

export function move(cli: Session, id: string, words: string[]): Promise<void> {
  const when = words.join(' ');
  return edit(cli, id, looksLikeWeek(when) ? { at: 'none', week: when } : { at: when });
}

export async function remove(cli: Session, typed: string[]): Promise<void> {
  const ids = [...new Set(typed.map(taskId))];
  const tasks = await Promise.all(ids.map(async (id) => (await cli.aweek.tasks.show({ id })).task));
  const [agent = '', other] = new Set(tasks.map((task) => task.agent));
  if (other) throw invalidInput(`These tasks belong to ${agent} and to ${other}.`, "Remove one agent's at a time.");
  await cli.confirm(`This removes ${tasks.map(({ title }) => `"${title}"`).join(', ')} from the plan of ${agent}.`);
  await cli.aweek.plan.adjust({ agent, changes: ids.map((id) => ({ op: 'remove', id })) });
  cli.show({ agent, removed: ids }, () => `Removed ${plural(ids.length, 'task')} of ${agent}.`);
}
