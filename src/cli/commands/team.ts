import { type Command, Option } from 'commander';
import { actionsIn, agentArgument, choice, examples, repeated } from '../define.ts';

const hire = actionsIn(() => import('../actions/hire.ts'));
const agent = actionsIn(() => import('../actions/agent.ts'));
const manage = actionsIn(() => import('../actions/manage.ts'));
const query = actionsIn(() => import('../actions/query.ts'));

const STATE_WORDS = ['active', 'running', 'idle', 'paused', 'out-of-budget', 'outage', 'held'];
const access = (): Option => choice('--access <level>', 'what it may do unattended', ['read', 'edit', 'shell']);
const budget = (): Option => new Option('--budget <tokens>', 'tokens a week, such as 500k or 2M; 0 is no limit');

function addManageCommands(program: Command): void {
  program
    .command('pause')
    .description('Have an agent start nothing until it is resumed')
    .addArgument(agentArgument('<agent>'))
    .option('--reason <text>', 'shown wherever the pause is')
    .addHelpText('after', examples('aweek pause writer --reason "Until the launch"'))
    .action(manage('pause'));

  program
    .command('resume')
    .description('Lift a pause')
    .addArgument(agentArgument('<agent>'))
    .addHelpText('after', examples('aweek resume writer'))
    .action(manage('resume'));

  program
    .command('top-up')
    .description('Let an agent spend its weekly budget again')
    .addArgument(agentArgument('<agent>'))
    .addOption(budget())
    .addHelpText('after', examples('aweek top-up writer', 'aweek top-up writer --budget 3M --yes'))
    .action(manage('topUp'));

  program
    .command('delete')
    .description('Delete an agent with its plans, runs and deliverables')
    .addArgument(agentArgument('<agent>'))
    .option('--identity', "also delete its identity file, if that is the project's")
    .addHelpText('after', examples('aweek delete writer', 'aweek delete writer --identity --yes'))
    .action(manage('remove'));
}

export function addTeamCommands(program: Command): void {
  program
    .command('hire')
    .description('Create an agent, or adopt subagents that you have')
    .argument('[name...]', 'subagents to adopt, or the name of a new agent')
    .addOption(new Option('--all', 'adopt every subagent that is found').conflicts(['template', 'description']))
    .addOption(new Option('--template [name]', 'hire a starter, or list them').conflicts(['description', 'prompt']))
    .option('--no-routines', "leave a starter's routines out")
    .option('--description <text>', 'what a new agent is for')
    .option('--prompt <text>', "a new agent's system prompt")
    .option('--prompt-file <file>', 'read that from a file, or from stdin with -')
    .option('--slug <slug>', 'unset, it is made from the name')
    .addOption(budget())
    .addOption(access())
    .addOption(choice('--runner <cli>', "unset, the project's", ['opencode', 'claude']))
    .option('--model <model>', 'as the runner names it')
    .addHelpText(
      'after',
      examples(
        'aweek hire',
        'aweek hire --all',
        'aweek hire reviewer tester --budget 500k',
        'aweek hire --template researcher',
        'aweek hire Writer --description "Writes the docs" --prompt-file writer.md',
      ),
    )
    .action(hire('hire'));

  program
    .command('agent')
    .description("Show or change an agent's settings")
    .addArgument(agentArgument('<agent>'))
    .addOption(access())
    .option('--allow <pattern>', 'let a command run at any level; repeatable', repeated)
    .option('--deny <pattern>', 'never let a command run; repeatable', repeated)
    .option('--drop <pattern>', 'take a pattern off both lists; repeatable', repeated)
    .option('--trust <agent>', "run that agent's work at this one's access level", repeated)
    .option('--untrust <agent>', 'take that back', repeated)
    .addOption(choice('--runner <cli>', "default is the project's", ['opencode', 'claude', 'default']))
    .option('--model <model>', 'as the runner names it, or default')
    .addOption(budget())
    .option('--usd-budget <dollars>', 'dollars a week, at list price; 0 is no limit')
    .option('--task-budget <tokens>', 'tokens for one task; 0 is no limit')
    .option('--worktree', 'work in a git worktree and branch per task')
    .option('--no-worktree', "work in the project's folder")
    .option('--planning', 'have it draft its next week every week')
    .option('--no-planning', 'leave it out of the weekly planning runs')
    .option('--auto-approve', 'approve its drafts that fit and hold no commands')
    .option('--no-auto-approve', 'have its drafts wait for you')
    .addHelpText(
      'after',
      examples(
        'aweek agent writer',
        'aweek agent writer --budget 500k --model sonnet',
        'aweek agent fixer --allow "npm test*" --deny "git push*" --worktree',
      ),
    )
    .action(agent('agent'));

  program
    .command('query')
    .description('Find agents by role, status, persona or budget')
    .option('--role <text>', 'words in its slug or description')
    .option('--keyword <text>', 'words in those or in its system prompt')
    .addOption(choice('--status <status,…>', 'any of these', STATE_WORDS))
    .addOption(choice('--budget <standing>', 'near is from 80%', ['under', 'near', 'over', 'no-limit']))
    .option('--slugs', 'print only the slugs, one a line')
    .addHelpText('after', examples('aweek query --role research --status active', 'aweek query --budget over --slugs'))
    .action(query('query'));

  addManageCommands(program);
}
