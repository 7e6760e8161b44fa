import { AweekError, invalidInput } from '../../core/errors.ts';
import { parseOccurrenceId } from '../../core/recurrence/routine.ts';
import { plural, titleFrom } from '../../core/text/text.ts';
import { localDate } from '../../core/time/time.ts';
import { didYouMean } from '../../core/validate.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { RoutineView } from '../../skills/routines/view.ts';
import type { Session } from '../session.ts';
import type { Lines } from '../terminal.ts';
import { parseRuns, parseTime } from '../typed.ts';
import { explanation, fields, issueLines, nextStep, paragraph } from '../views/prose.ts';
import { routineInFull, routineTable, scheduleFields } from '../views/routines.ts';
import { commandLines, whenInFull } from '../views/tasks.ts';
import { heartbeatWarning } from './heartbeat-warning.ts';
import { given, givenPrompt, isNone, readPrompt, readWork, readWorkEdits, type WorkOptions } from './work.ts';

interface RuleOptions {
  when?: string;
  cron?: string;
  rrule?: string;
  every?: string;
  timeZone?: string;
}

interface RoutineOptions extends WorkOptions, RuleOptions {
  prompt?: string;
  watch?: string | false;
  maxRuns?: string;
}

const ruleOf = ({ when, cron, rrule, every, timeZone }: RuleOptions): RuleOptions => ({
  when,
  cron,
  rrule,
  every,
  timeZone,
});

/** `--watch` is `--gate` and a promise about its output. */
function withWatcherAsGate(options: RoutineOptions): WorkOptions {
  return { ...options, gate: options.watch || options.gate };
}

/** An id, or a title that only one routine has. */
async function routineNamed(cli: Session, typed: string): Promise<RoutineView> {
  const { routines, issues } = await cli.aweek.routines.list();
  const same = (text: string): boolean => text.localeCompare(typed, 'en', { sensitivity: 'accent' }) === 0;
  const [found, second] = routines.filter(({ id, title }) => same(id) || same(title));
  if (found && second)
    throw invalidInput(`Several routines are called "${typed}".`, `Name one by its id: ${found.id} or ${second.id}.`);
  if (found) return found;
  const near = didYouMean(
    typed,
    routines.flatMap(({ id, title }) => [id, title]),
  );
  const message = `There is no routine "${typed}".${near} ${issues[0]?.message ?? ''}`.trim();
  throw new AweekError('EUNKNOWN_ROUTINE', message, 'See them with `aweek routines`.');
}

function echo(cli: Session, result: ResultOf<'routines', 'add'>, more?: Lines): void {
  cli.show(result, ({ routine }) => [
    routineInFull(routine),
    commandLines(result),
    more,
    routine.nextRuns.length > 0 && heartbeatWarning(cli),
  ]);
}

export async function list(cli: Session, agent: string | undefined): Promise<void> {
  cli.show(await cli.aweek.routines.list({ agent }), ({ routines, issues }) => [
    routines.length > 0
      ? routineTable(routines, cli.config.timeZone)
      : [
          'There are no routines.',
          nextStep(`aweek routines add ${agent ?? '<agent>'} "What to do" --when "every weekday at 9"`),
        ],
    routines
      .filter(({ paused }) => paused)
      .map(({ title, reason, mend }) => ['', explanation({ reason: `${title}: ${reason}`, mend })]),
    issueLines(issues),
  ]);
}

export async function show(cli: Session, typed: string): Promise<void> {
  echo(cli, await cli.aweek.routines.show({ id: (await routineNamed(cli, typed)).id }));
}

export async function preview(cli: Session, words: string[], options: RuleOptions): Promise<void> {
  const rule = await cli.aweek.routines.preview(ruleOf({ ...options, when: words.join(' ') || options.when }));
  cli.show(rule, (shown) => fields(scheduleFields(shown)));
}

export async function add(
  cli: Session,
  agent: string,
  typed: string | undefined,
  options: RoutineOptions,
): Promise<void> {
  const work = readWork(withWatcherAsGate(options));
  const prompt = await readPrompt(cli, typed, options);
  const rule = ruleOf(options);
  if (cli.interactive && !(rule.when ?? rule.cron ?? rule.rrule ?? rule.every))
    rule.when = await cli.askText('When? Such as: every weekday at 9');
  const gate = { watch: given(options.watch, Boolean), maxRunsPerDay: given(options.maxRuns, parseRuns) };
  echo(
    cli,
    await cli.aweek.routines.add({ agent, ...work, title: work.title ?? titleFrom(prompt), prompt, ...rule, ...gate }),
  );
}

export async function edit(cli: Session, typed: string, options: RoutineOptions): Promise<void> {
  const { id, verify } = await routineNamed(cli, typed);
  const { timeZone, watch, maxRuns } = options;
  const set = {
    ...readWorkEdits(withWatcherAsGate(options), verify),
    prompt: await givenPrompt(options.prompt, options.promptFile),
    ...ruleOf(options),
    timeZone: isNone(timeZone) ? null : timeZone,
    watch: watch && isNone(watch) ? null : given(watch, Boolean),
    maxRunsPerDay: isNone(maxRuns) ? null : given(maxRuns, parseRuns),
  };
  if (Object.values(set).every((value) => value === undefined))
    throw invalidInput('Nothing is to be changed.', 'See what can be with `aweek routines edit --help`.');
  const result = await cli.aweek.routines.edit({ id, set });
  echo(cli, result, droppedLine(result.dropped.length));
}

function droppedLine(count: number): Lines {
  return count > 0
    ? paragraph(`Dropped: ${plural(count, 'occurrence')} that you had moved or skipped, or that waited to start.`)
    : [];
}

export async function pause(cli: Session, typed: string): Promise<void> {
  const result = await cli.aweek.routines.pause({ id: (await routineNamed(cli, typed)).id });
  cli.show(result, ({ routine }) => explanation({ reason: `"${routine.title}" is paused.`, mend: routine.mend }));
}

export async function resume(cli: Session, typed: string): Promise<void> {
  echo(cli, await cli.aweek.routines.resume({ id: (await routineNamed(cli, typed)).id }));
}

export async function remove(cli: Session, typed: string): Promise<void> {
  const { id, title, agent } = await routineNamed(cli, typed);
  const confirmed = await cli.confirm(`This removes the routine "${title}" of ${agent}.`);
  cli.show(await cli.aweek.routines.remove({ id, confirmed }), ({ routine, dropped }) => [
    paragraph(`"${routine.title}" is removed. Its past runs stay on record.`),
    droppedLine(dropped.length),
  ]);
}

/** A day without a time names that day's only occurrence. */
async function occurrenceNamed(cli: Session, typed: string, on?: string): Promise<{ id: string; at?: string }> {
  if (parseOccurrenceId(typed)) return { id: typed, at: on };
  const { id, timeZone } = await routineNamed(cli, typed);
  if (on === undefined) return { id };
  const hasClock = /noon|midnight|\d/i.test(on.replace(/\d{4}-\d\d-\d\d/, ''));
  return { id, at: hasClock ? parseTime(on, timeZone) : localDate(parseTime(`${on} 23:59`, timeZone), timeZone) };
}

export async function skip(cli: Session, typed: string, { on }: { on?: string }): Promise<void> {
  cli.show(await cli.aweek.routines.skip(await occurrenceNamed(cli, typed, on)), ({ task, timeZone }) =>
    paragraph(`${task.agent} skips "${task.title}" ${whenInFull(task, timeZone)}.`),
  );
}

export async function move(cli: Session, typed: string, words: string[], { on }: { on?: string }): Promise<void> {
  const to = parseTime(words.join(' '), cli.config.timeZone);
  cli.show(await cli.aweek.routines.move({ ...(await occurrenceNamed(cli, typed, on)), to }), ({ task, timeZone }) =>
    paragraph(`This once, ${task.agent} runs "${task.title}" ${whenInFull(task, timeZone)}.`),
  );
}
