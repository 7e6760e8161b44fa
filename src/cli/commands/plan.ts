import { type Command, Option } from 'commander';
import { actionsIn, agentArgument, choice, examples, repeated, taskArgument, weekOption } from '../define.ts';
import { addWorkOptions, promptArgument } from './work.ts';

const plans = actionsIn(() => import('../actions/plan.ts'));
const edits = actionsIn(() => import('../actions/plan-edits.ts'));
const strategy = actionsIn(() => import('../actions/strategy.ts'));
const drafting = actionsIn(() => import('../actions/drafting.ts'));
const calendar = actionsIn(() => import('../actions/calendar.ts'));

const STATUS_WORDS = 'draft pending running waiting blocked completed verified unconfirmed failed skipped'.split(' ');

function addTaskOptions(command: Command): Command {
  command
    .option('--at <time>', 'such as "mon 9am", "tomorrow 14:30" or "in 2h"')
    .addOption(weekOption('for a task without a time: this, next or 2026-W52'))
    .option('--after <task>', 'a task that must complete first; repeatable', repeated);
  return addWorkOptions(command);
}

function addEditCommands(plan: Command): void {
  addTaskOptions(plan.command('add'))
    .description("Add a task to an agent's week")
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText(
      'after',
      examples(
        'aweek plan add writer "Draft the release notes" --at "mon 9am"',
        'aweek plan add writer "Tidy the glossary" --week next --priority low',
        'aweek plan add fixer "Mend the failing test" --verify "npm test" --worktree',
      ),
    )
    .action(edits('add'));

  addTaskOptions(plan.command('edit'))
    .description('Change a task. The value none clears a field')
    .addArgument(taskArgument())
    .option('--prompt <text>', 'what to do')
    .addHelpText(
      'after',
      examples('aweek plan edit task-1a2b3c4d5e6f --priority high', 'aweek plan edit task-1a2b3c4d5e6f --verify none'),
    )
    .action(edits('edit'));

  plan
    .command('move')
    .description('Give a task another time or week')
    .addArgument(taskArgument())
    .argument('<when...>', 'a time, or a week in which it has no set time')
    .addHelpText(
      'after',
      examples('aweek plan move task-1a2b3c4d5e6f tue 14:30', 'aweek plan move task-1a2b3c4d5e6f next week'),
    )
    .action(edits('move'));

  plan
    .command('remove')
    .description("Remove tasks from an agent's plan")
    .argument('<task...>', 'their ids, from `aweek calendar`')
    .addHelpText('after', examples('aweek plan remove task-1a2b3c4d5e6f'))
    .action(edits('remove'));
}

function addDraftCommands(plan: Command): void {
  plan
    .command('draft')
    .description('Have an agent draft its next week now')
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('next unless given: this, or 2026-W52'))
    .addHelpText('after', examples('aweek plan draft writer', 'aweek plan draft writer --week this'))
    .action(drafting('draft'));

  plan
    .command('apply-edits')
    .description('Apply the edits to plan.md that an agent suggested with its draft')
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('unset, those of its latest plan'))
    .addHelpText('after', examples('aweek plan apply-edits writer'))
    .action(drafting('applyEdits'));
}

export function addPlanCommands(program: Command): void {
  const plan = program
    .command('plan')
    .description("Write, show and approve an agent's week")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(
        'aweek plan add writer "Draft the release notes" --at "mon 9am"',
        'aweek plan show',
        'aweek plan approve',
      ),
    );

  plan
    .command('show')
    .description('Show a planned week with its price and its commands')
    .addArgument(agentArgument('[agent]', 'left out, every draft'))
    .addOption(weekOption())
    .addHelpText('after', examples('aweek plan show', 'aweek plan show writer --week next'))
    .action(plans('show'));

  addEditCommands(plan);

  plan
    .command('approve')
    .description('Approve drafts, so that they run')
    .addArgument(agentArgument('[agent]', "left out, the whole team's"))
    .addOption(weekOption('unset, every week with a draft'))
    .addHelpText('after', examples('aweek plan approve', 'aweek plan approve writer --week next'))
    .action(plans('approve'));

  plan
    .command('reject')
    .description("Discard an agent's draft")
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('unset, every week with a draft'))
    .addHelpText('after', examples('aweek plan reject writer --week next'))
    .action(plans('reject'));

  plan
    .command('strategy')
    .description("Show or change an agent's goals, its plan.md")
    .addArgument(agentArgument('<agent>'))
    .addOption(new Option('--edit', 'open it in $VISUAL or $EDITOR').conflicts('file'))
    .option('--file <file>', 'replace it with a file, or with stdin for -')
    .addHelpText('after', examples('aweek plan strategy writer --edit', 'aweek plan strategy writer --file goals.md'))
    .action(strategy('strategy'));

  addDraftCommands(plan);

  program
    .command('calendar')
    .description('Show the week as a grid of numbered tasks')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(weekOption())
    .option('--days <range>', 'the columns, such as mon-fri')
    .option('--hours <range>', 'the rows, such as 9-18; unset, those with work')
    .addOption(choice('--status <status,…>', 'only these', STATUS_WORDS))
    .option('--list', 'leave the grid out')
    .option('--all', 'list each occurrence of a routine, with its id')
    .addOption(new Option('--task <number>', 'show that task in full').conflicts(['set', 'ics']))
    .option('--set <number=status>', 'set pending, completed, failed or skipped; repeatable', repeated)
    .addOption(new Option('--ics', 'print iCalendar: four weeks, or --week').conflicts('set'))
    .addHelpText(
      'after',
      examples(
        'aweek calendar',
        'aweek calendar writer --week next --days mon-fri --hours 9-18',
        'aweek calendar --status failed,blocked --list',
        'aweek calendar writer --set 3=skipped',
        'aweek calendar --ics > team.ics',
      ),
    )
    .action(calendar('calendar'));
}
