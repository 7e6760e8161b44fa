import { type Command, Option } from 'commander';
import { actionsIn, agentArgument, agentName, examples, weekOption } from '../define.ts';

const summary = actionsIn(() => import('../actions/summary.ts'));
const logs = actionsIn(() => import('../actions/logs.ts'));
const inbox = actionsIn(() => import('../actions/inbox.ts'));

export function addLookCommands(program: Command): void {
  program
    .command('summary')
    .alias('status')
    .description('Show the team, or one agent, at a glance')
    .addArgument(agentArgument('[agent]'))
    .addHelpText('after', examples('aweek summary', 'aweek summary writer'))
    .action(summary('summary'));

  program
    .command('inbox')
    .description('List what waits for you')
    .addHelpText('after', examples('aweek inbox'))
    .action(inbox('inbox'));

  program
    .command('why')
    .description('Say why a task ran, did not, or when it will')
    .argument('<task|agent>', "a task's id, or an agent for all its unfinished work")
    .addHelpText('after', examples('aweek why task-1a2b3c4d5e6f', 'aweek why writer'))
    .action(summary('why'));

  program
    .command('logs')
    .description('List runs, or show what happened in one')
    .argument('[agent|task|run]', 'left out, the runs of the whole team')
    .option('-f, --follow', 'show runs as they go; Ctrl-C leaves them running')
    .option('--full', 'show prompts, and tool calls and their output whole')
    .addOption(weekOption().conflicts('follow'))
    .addOption(new Option('-n, --limit <count>', 'how many runs to list; unset, 20').conflicts('follow'))
    .addHelpText('after', examples('aweek logs writer', 'aweek logs task-1a2b3c4d5e6f --full', 'aweek logs -f'))
    .action(logs('logs'));

  program
    .command('notifications')
    .description('Show unread notifications')
    .option('--all', 'those that are read too')
    .option('--agent <agent>', "only that agent's", agentName)
    .option('--read', 'mark those shown as read')
    .addHelpText('after', examples('aweek notifications --read', 'aweek notifications --all --agent writer'))
    .action(inbox('notifications'));

  program
    .command('worktrees')
    .description('List the git worktrees that runs have left')
    .addHelpText('after', examples('aweek worktrees'))
    .action(logs('worktrees'));
}
