import { Option } from '@commander-js/extra-typings';
import { invalidInput } from '../../core/errors.ts';
import { agentArgument, agentName, examples, repeated, taskArgument, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addMemoryCommands(program: Program): void {
  program
    .command('feedback')
    .description('Tell an agent what to do differently; its later runs read it')
    .addArgument(taskArgument())
    .argument('[text...]', 'in your own words; on a terminal it is asked for')
    .addHelpText('after', examples('aweek feedback task-1a2b3c4d5e6f "too long, lead with the numbers"'))
    .action(
      withSession(async (cli, typed, words) => {
        const { resultNamed } = await import('../results/lookup.ts');
        const { notedLines } = await import('./view.ts');
        const id = await resultNamed(cli, typed);
        const { askFor, typedText } = await import('../asked.ts');
        const text = typedText(words) ?? (await askFor(cli, 'feedback', "the task's id"));
        cli.show(await cli.aweek.memory.feedback({ id, text }), notedLines);
      }),
    );

  program
    .command('search')
    .description('Search facts, journals, reviews and deliverables')
    .argument('<words...>')
    .option('--agent <agent>', "only this agent's, and the team's facts", agentName)
    .option('--limit <count>', 'how many matches; 10 unless given', Number)
    .addHelpText('after', examples('aweek search release date', 'aweek search pricing --agent researcher'))
    .action(
      withSession(async (cli, words, { agent, limit }) => {
        const { searchLines } = await import('./view.ts');
        cli.show(await cli.aweek.memory.search({ query: words.join(' '), agent, limit }), searchLines);
      }),
    );

  program
    .command('memory')
    .description('Show or change what an agent remembers')
    .addArgument(agentArgument('[agent]', 'left out, what the team shares'))
    .addOption(
      new Option('--add [fact]', 'save a fact; on a terminal it is asked for').conflicts(['forget', 'compact']),
    )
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
    .action(
      withSession(async (cli, agent, { add, replaces, forget, compact }) => {
        const { compactedLine, memoryLines, supersededLines } = await import('./view.ts');
        const { memory } = cli.aweek;
        if (add !== undefined) {
          const fact = add === true ? await (await import('../asked.ts')).askFor(cli, 'fact', '--add') : add;
          const result = await memory.add({ agent, fact, replaces: replaces?.map((id) => id.trim()) });
          return cli.show(result, (shown) => [`Saved as ${shown.fact.id}.`, supersededLines(shown)]);
        }
        if (replaces) throw invalidInput('--replaces needs the new fact.', 'Give it with --add, or use --forget.');
        if (forget !== undefined) return cli.show(await memory.forget({ agent, id: forget.trim() }), supersededLines);
        if (compact === undefined) return cli.show(await memory.read({ agent }), memoryLines);
        const text = compact === true ? undefined : await (await import('../input.ts')).readInput(compact);
        cli.show(await memory.compact({ agent, text }), compactedLine);
      }),
    );
}
