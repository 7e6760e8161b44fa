import { agentArgument, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import { addJobOptions, promptArgument } from '../work/options.ts';

export function addRunCommand(program: Program): void {
  addJobOptions(program.command('run'))
    .description('Run one job now, and show it as it goes')
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText('after', '\nCtrl-C cancels the job. The exit code is 0 only when it completed.')
    .addHelpText(
      'after',
      examples('aweek run writer "Summarise the last ten commits"', 'aweek run fixer "Fix it" --verify "npm test"'),
    )
    .action(
      withSession(async (cli, agent, typed, options) => {
        const { readJob, readPrompt } = await import('../work/read.ts');
        const { runInForeground, showEnding } = await import('./foreground.ts');
        const work = { ...readJob(options), prompt: await readPrompt(cli, typed, options) };
        const shown = await runInForeground(cli, agent, () => cli.aweek.tasks.runNow({ agent, ...work }));
        if (shown.task.opinion) await (await import('./follow-review.ts')).followReview(cli, shown);
        else showEnding(cli, shown);
      }),
    );
}
