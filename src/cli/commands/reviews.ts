import { type Command, Option } from 'commander';
import {
  actionsIn,
  agentArgument,
  agentName,
  choice,
  examples,
  repeated,
  taskArgument,
  weekOption,
} from '../define.ts';

const memory = actionsIn(() => import('../actions/memory.ts'));
const review = actionsIn(() => import('../actions/review.ts'));
const usage = actionsIn(() => import('../actions/usage.ts'));

function addMemoryCommands(program: Command): void {
  program
    .command('feedback')
    .description('Tell an agent what to do differently; its later runs read it')
    .addArgument(taskArgument())
    .argument('<text...>', 'in your own words')
    .addHelpText('after', examples('aweek feedback task-1a2b3c4d5e6f "too long, lead with the numbers"'))
    .action(memory('feedback'));

  program
    .command('search')
    .description('Search facts, journals, reviews and deliverables')
    .argument('<words...>')
    .option('--agent <agent>', "only this agent's, and the team's facts", agentName)
    .option('--limit <count>', 'how many matches; 10 unless given', Number)
    .addHelpText('after', examples('aweek search release date', 'aweek search pricing --agent researcher'))
    .action(memory('search'));

  program
    .command('memory')
    .description('Show or change what an agent remembers')
    .addArgument(agentArgument('[agent]', 'left out, what the team shares'))
    .addOption(new Option('--add <fact>', 'save a fact').conflicts(['forget', 'compact']))
    .option('--replaces <id>', 'with --add, a fact that it supersedes; repeatable', repeated)
    .addOption(new Option('--forget <id>', 'strike a fact through').conflicts('compact'))
    .option('--compact [file]', 'move superseded facts out; a file, or - for stdin, gives a tidier facts.md')
    .addHelpText(
      'after',
      examples(
        'aweek memory writer',
        'aweek memory --add "Releases go out on Thursdays."',
        'aweek memory writer --forget fact-1a2b3c4d',
      ),
    )
    .action(memory('memory'));
}

export function addReviewCommands(program: Command): void {
  program
    .command('review')
    .description('Show how a week or a day went, and what waits for approval')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(weekOption('unset, last week on a Monday and this week otherwise').conflicts('day'))
    .option('--day <day>', 'today, yesterday or 2026-12-24')
    .addHelpText('after', examples('aweek review', 'aweek review writer --week last', 'aweek review --day yesterday'))
    .action(review('review'));

  program
    .command('usage')
    .description('Break spend down by agent, model, source and week')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(choice('--by <what,…>', 'one table of these together', ['agent', 'model', 'source', 'week']))
    .addOption(weekOption('only this week: this, last or 2026-W52').conflicts(['from', 'to']))
    .option('--from <week>', 'the first week; unset, the first on record')
    .option('--to <week>', 'the last week')
    .option('--csv', 'print CSV, for a spreadsheet')
    .addHelpText(
      'after',
      examples(
        'aweek usage --week this',
        'aweek usage --by week,agent --from 2026-W40',
        'aweek usage --csv > spend.csv',
      ),
    )
    .action(usage('usage'));

  addMemoryCommands(program);
}
