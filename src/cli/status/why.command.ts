import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addWhyCommand(program: Program): void {
  program
    .command('why')
    .description('Say why a task ran, did not, or when it will')
    .argument('<task|agent>', "a task's id, or an agent for all its unfinished work")
    .addHelpText('after', examples('aweek why task-1a2b3c4d5e6f', 'aweek why writer'))
    .action(
      withSession(async (cli, typed) => {
        const { subjectOf } = await import('../subject.ts');
        const { kind, name } = subjectOf(cli, typed);
        if (kind === 'agent') return (await import('./why-agent.ts')).whyAgent(cli, name);
        const { taskInFull } = await import('../views/tasks.ts');
        const id = kind === 'run' ? (await cli.aweek.runs.transcript({ id: name, before: 0 })).run.taskId : name;
        cli.show(await cli.aweek.tasks.show({ id }), taskInFull);
      }),
    );
}
