import type { RoutineView } from '../../skills/routines/view.ts';
import { agentArgument, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import type { Session } from '../session.ts';
import { EXAMPLE_ID, routineArgument } from './arguments.ts';
import { addPreviewCommand, addRoutineEditCommands } from './edit.command.ts';
import { addOccurrenceCommands } from './occurrence.command.ts';

export function addRoutineCommands(program: Program): void {
  const group = program
    .command('routines')
    .description("List and change agents' recurring tasks")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples('aweek routines', 'aweek routines add writer "Post the stand-up notes" --when "every weekday at 9"'),
    );

  group
    .command('list', { isDefault: true })
    .description('List routines with their next runs')
    .addArgument(agentArgument('[agent]', "left out, the whole team's"))
    .addHelpText('after', examples('aweek routines list writer'))
    .action(
      withSession(async (cli, agent) => {
        const { routineList } = await import('./view.ts');
        cli.show(await cli.aweek.routines.list({ agent }), (shown) => routineList(cli, agent, shown));
      }),
    );

  group
    .command('show')
    .description('Show a routine in full')
    .addArgument(routineArgument())
    .addHelpText('after', examples(`aweek routines show ${EXAMPLE_ID}`))
    .action(
      withSession(async (cli, typed) => {
        const { showRoutine } = await import('./view.ts');
        showRoutine(cli, await cli.aweek.routines.show({ id: (await findRoutine(cli, typed)).id }));
      }),
    );

  addRoutineEditCommands(group);

  const commandOnOne = (name: string, description: string) =>
    group
      .command(name)
      .description(description)
      .addArgument(routineArgument())
      .addHelpText('after', examples(`aweek routines ${name} ${EXAMPLE_ID}`));

  commandOnOne('run', 'Try a routine now, with the routines that follow it')
    .option('--alone', 'leave out the routines that follow it')
    .action(
      withSession(async (cli, typed, { alone }) => {
        const { runRound } = await import('./run.ts');
        await runRound(cli, (await findRoutine(cli, typed)).id, alone);
      }),
    );

  commandOnOne('pause', 'Pause a routine')
    .option('--until <when>', 'when it resumes by itself, such as "mon 9am" or "in 3d"')
    .action(
      withSession(async (cli, typed, options) => {
        const { parseTime } = await import('../typed.ts');
        const { pausedLines } = await import('./view.ts');
        const { timeZone } = cli.config;
        const until = options.until === undefined ? undefined : parseTime(options.until, timeZone);
        const result = await cli.aweek.routines.pause({ id: (await findRoutine(cli, typed)).id, until });
        cli.show(result, ({ routine }) => pausedLines(routine, timeZone));
      }),
    );

  commandOnOne('resume', 'Resume a routine from now on').action(
    withSession(async (cli, typed) => {
      const { showRoutine } = await import('./view.ts');
      showRoutine(cli, await cli.aweek.routines.resume({ id: (await findRoutine(cli, typed)).id }));
    }),
  );

  commandOnOne('remove', 'Remove a routine').action(
    withSession(async (cli, typed) => {
      const { followersNote, removedRoutineLines } = await import('./view.ts');
      const routine = await findRoutine(cli, typed);
      const { id, title, agent } = routine;
      const confirmed = await cli.confirm(`This removes the routine "${title}" of ${agent}.${followersNote(routine)}`);
      cli.show(await cli.aweek.routines.remove({ id, confirmed }), removedRoutineLines);
    }),
  );

  addOccurrenceCommands(group);
  addPreviewCommand(group);
}

async function findRoutine(cli: Session, typed: string): Promise<RoutineView> {
  return (await import('./lookup.ts')).routineNamed(cli, typed);
}
