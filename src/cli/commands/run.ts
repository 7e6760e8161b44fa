import type { Command } from 'commander';
import { actionsIn, agentArgument, agentName, examples, taskArgument } from '../define.ts';
import { addJobOptions, priorityOption, promptArgument } from './work.ts';

const run = actionsIn(() => import('../actions/run.ts'));
const tasks = actionsIn(() => import('../actions/tasks.ts'));

export function addRunCommands(program: Command): void {
  addJobOptions(program.command('run'))
    .description('Run one job now, and show it as it goes')
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText('after', '\nCtrl-C cancels the job. The exit code is 0 only when it completed.')
    .addHelpText(
      'after',
      examples('aweek run writer "Summarise the last ten commits"', 'aweek run fixer "Mend it" --verify "npm test"'),
    )
    .action(run('run'));

  addJobOptions(program.command('delegate'))
    .description("Put work in an agent's inbox, ahead of its plan")
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addOption(priorityOption())
    .option('--context <text>', 'background that it needs')
    .option('--from <agent>', 'an agent that is told the result', agentName)
    .addHelpText('after', examples('aweek delegate researcher "Compare three CSV parsers" --priority high'))
    .action(tasks('delegate'));

  program
    .command('answer')
    .description('Answer a blocked task, which then goes on')
    .addArgument(taskArgument())
    .argument('[answer...]', 'on a terminal it is asked for')
    .addHelpText('after', examples('aweek answer task-1a2b3c4d5e6f "Use the blue one"'))
    .action(tasks('answer'));

  program
    .command('retry')
    .description('Reopen a failed, blocked or skipped task')
    .addArgument(taskArgument())
    .option('--fresh', 'start a new conversation, with a summary of the old')
    .addHelpText('after', examples('aweek retry task-1a2b3c4d5e6f'))
    .action(tasks('retry'));

  program
    .command('cancel')
    .description('Cancel a task, and end its run')
    .addArgument(taskArgument())
    .addHelpText('after', examples('aweek cancel task-1a2b3c4d5e6f'))
    .action(tasks('cancel'));

  program
    .command('open')
    .description("Take a task's conversation over in its own CLI")
    .addArgument(taskArgument())
    .addHelpText('after', '\nWithout a terminal it prints the command.')
    .addHelpText('after', examples('aweek open task-1a2b3c4d5e6f'))
    .action(tasks('open'));
}
