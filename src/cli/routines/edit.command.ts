import { Option } from '@commander-js/extra-typings';
import { invalidInput } from '../../core/errors.ts';
import { agentArgument, examples, type OptionsOf, repeated, type Subcommand, withSession } from '../define.ts';
import { given, isNone } from '../given.ts';
import { addWorkOptions, promptArgument, type WorkOptions } from '../work/options.ts';
import { EXAMPLE_ID, routineArgument } from './arguments.ts';

function addRuleOptions(command: Subcommand) {
  return command
    .option('--when <phrase>', 'such as "every weekday at 9" or "first monday of the month"')
    .option('--cron <expression>', 'five fields, such as "0 9 * * 1-5"')
    .option('--rrule <rule>', 'such as "FREQ=MONTHLY;BYDAY=1MO;BYHOUR=9"')
    .option('--every <time>', 'elapsed time, such as 30m')
    .option('--time-zone <zone>', "unset, the project's");
}

function addRoutineOptions(command: Subcommand) {
  return addWorkOptions(command)
    .option('--after <routine>', 'follow this routine, in place of a schedule; repeatable', repeated)
    .addOption(new Option('--watch <command>', 'a gate that prints JSON lines with a "key"').conflicts('gate'))
    .option('--no-watch', 'take the gate for a plain one, whatever it prints')
    .option('--max-runs <count>', 'how often the gate may start a run in a day; for a watcher, 12');
}

type RuleOptions = OptionsOf<typeof addRuleOptions>;
type RoutineOptions = OptionsOf<typeof addRoutineOptions>;

function ruleOf({ when, cron, rrule, every, timeZone }: RuleOptions): RuleOptions {
  return { when, cron, rrule, every, timeZone };
}

/** `--watch` is `--gate` and a promise about its output. */
function withWatcherAsGate(options: RoutineOptions): WorkOptions {
  return { ...options, gate: options.watch || options.gate };
}

export function addRoutineEditCommands(group: Subcommand): void {
  const add = addRuleOptions(group.command('add'));
  addRoutineOptions(add)
    .description('Give an agent a recurring task')
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText(
      'after',
      examples(
        'aweek routines add writer "Write the monthly letter" --when "first monday of the month"',
        'aweek routines add editor "Edit the draft" --after "Write the monthly letter"',
        'aweek routines add fixer "Fix the build" --every 30m --gate ./is-red.sh --verify "npm test"',
        'aweek routines add support "Triage these issues" --every 15m --watch ./new-issues.sh',
      ),
    )
    .action(
      withSession(async (cli, agent, typed, options) => {
        const { parseRuns } = await import('../typed.ts');
        const { readPrompt, readWork, titled } = await import('../work/read.ts');
        const { routineIds } = await import('./lookup.ts');
        const { showRoutine } = await import('./view.ts');
        const work = readWork(withWatcherAsGate(options));
        const prompt = await readPrompt(cli, typed, options);
        const rule = ruleOf(add.opts());
        const after = await routineIds(cli, options.after);
        if (cli.interactive && !(after ?? rule.when ?? rule.cron ?? rule.rrule ?? rule.every))
          rule.when = await cli.askText('When? Such as: every weekday at 9');
        const gate = { watch: given(options.watch, Boolean), maxRunsPerDay: given(options.maxRuns, parseRuns) };
        const routine = { agent, ...work, ...titled(work.title, prompt), ...rule, after, ...gate };
        showRoutine(cli, await cli.aweek.routines.add(routine));
      }),
    );

  const edit = addRuleOptions(group.command('edit'));
  addRoutineOptions(edit)
    .description('Change a routine. The value none clears a field')
    .addArgument(routineArgument())
    .option('--prompt <text>', 'what to do')
    .addHelpText('after', examples(`aweek routines edit ${EXAMPLE_ID} --when "every weekday at 10" --gate none`))
    .action(
      withSession(async (cli, typed, options) => {
        const { parseRuns } = await import('../typed.ts');
        const { givenPrompt, readWorkEdits } = await import('../work/read.ts');
        const { routineIds, routineNamed } = await import('./lookup.ts');
        const { droppedLine, showRoutine } = await import('./view.ts');
        const { id, verify } = await routineNamed(cli, typed);
        const rule = ruleOf(edit.opts());
        const { watch, maxRuns } = options;
        const set = {
          ...readWorkEdits(withWatcherAsGate(options), verify),
          prompt: await givenPrompt(options.prompt, options.promptFile),
          ...rule,
          after: options.after?.some(isNone) ? null : await routineIds(cli, options.after),
          timeZone: isNone(rule.timeZone) ? null : rule.timeZone,
          watch: watch && isNone(watch) ? null : given(watch, Boolean),
          maxRunsPerDay: isNone(maxRuns) ? null : given(maxRuns, parseRuns),
        };
        if (Object.values(set).every((value) => value === undefined))
          throw invalidInput('No change is given.', 'See what can be changed with `aweek routines edit --help`.');
        const result = await cli.aweek.routines.edit({ id, set });
        showRoutine(cli, result, droppedLine(result.dropped.length));
      }),
    );
}

export function addPreviewCommand(group: Subcommand): void {
  addRuleOptions(group.command('preview'))
    .description("Show a schedule's next three runs")
    .argument('[phrase...]', 'the schedule in words')
    .addHelpText(
      'after',
      examples('aweek routines preview every other friday at 4pm', 'aweek routines preview --cron "0 9 1 * *"'),
    )
    .action(
      withSession(async (cli, words, options) => {
        const { scheduleLines } = await import('./view.ts');
        const rule = ruleOf({ ...options, when: words.join(' ') || options.when });
        cli.show(await cli.aweek.routines.preview(rule), scheduleLines);
      }),
    );
}
