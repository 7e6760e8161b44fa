import { agentArgument, agentName, examples, taskArgument, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import { addJobOptions, priorityOption, promptArgument } from '../work/options.ts';

export function addTaskCommands(program: Program): void {
  addJobOptions(program.command('delegate'))
    .description("Put work in an agent's queue, ahead of its plan")
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addOption(priorityOption())
    .option('--context <text>', 'background that it needs')
    .option('--from <agent>', 'an agent that is told the result', agentName)
    .addHelpText('after', examples('aweek delegate researcher "Compare three CSV parsers" --priority high'))
    .action(
      withSession(async (cli, to, typed, options) => {
        const { readJob, readPrompt } = await import('../work/read.ts');
        const { showOutlook } = await import('./view.ts');
        const { priority, context, from } = options;
        const work = { ...readJob(options), prompt: await readPrompt(cli, typed, options) };
        const sent = await cli.aweek['delegate-task'].send({ to, from, priority, context, ...work });
        await showOutlook(cli, sent, `Sent to ${to}.`);
      }),
    );

  program
    .command('answer')
    .description('Answer a blocked task, which then resumes')
    .addArgument(taskArgument())
    .argument('[answer...]', 'on a terminal it is asked for')
    .addHelpText('after', examples('aweek answer task-1a2b3c4d5e6f "Use the blue one"'))
    .action(
      withSession(async (cli, id, words) => {
        const { askForAnswer, showOutlook } = await import('./view.ts');
        const { typedText } = await import('../asked.ts');
        const answer = typedText(words) ?? (await askForAnswer(cli, id));
        await showOutlook(cli, await cli.aweek.tasks.answer({ id, answer }), 'Answered.');
      }),
    );

  program
    .command('allow')
    .description('Let a task make the call that it stopped at, once')
    .addArgument(taskArgument())
    .option('--always', 'also save the narrowest grant, for all later runs')
    .addHelpText('after', examples('aweek allow task-1a2b3c4d5e6f', 'aweek allow task-1a2b3c4d5e6f --always'))
    .action(withSession(async (cli, id, { always }) => (await import('./decide.ts')).allowCalls(cli, id, always)));

  program
    .command('deny')
    .description('Say no to the call that a task stopped at')
    .addArgument(taskArgument())
    .argument('[reason...]', 'for the agent')
    .addHelpText('after', examples('aweek deny task-1a2b3c4d5e6f "Not before Tuesday"'))
    .action(
      withSession(async (cli, id, words) => {
        const { showOutlook } = await import('./view.ts');
        const { typedText } = await import('../asked.ts');
        await showOutlook(cli, await cli.aweek.tasks.deny({ id, reason: typedText(words) }), 'Denied.');
      }),
    );

  program
    .command('retry')
    .description('Reopen a failed, blocked or skipped task')
    .addArgument(taskArgument())
    .option('--fresh', 'start a new conversation, with a summary of the old')
    .addHelpText('after', examples('aweek retry task-1a2b3c4d5e6f'))
    .action(
      withSession(async (cli, id, { fresh }) => {
        const { showOutlook, skippedAfterLines } = await import('./view.ts');
        const result = await cli.aweek.tasks.retry({ id, fresh });
        await showOutlook(cli, result, 'Reopened.', skippedAfterLines(result));
      }),
    );

  program
    .command('cancel')
    .description('Cancel a task, and end its run')
    .addArgument(taskArgument())
    .addHelpText('after', examples('aweek cancel task-1a2b3c4d5e6f'))
    .action(withSession(async (cli, id) => (await import('./cancel.ts')).confirmAndCancel(cli, id)));

  program
    .command('open')
    .description("Take a task's conversation over in its own CLI")
    .addArgument(taskArgument())
    .addHelpText('after', '\nWithout a terminal it prints the command.')
    .addHelpText('after', examples('aweek open task-1a2b3c4d5e6f'))
    .action(withSession(async (cli, id) => (await import('./open.ts')).openConversation(cli, id)));
}
