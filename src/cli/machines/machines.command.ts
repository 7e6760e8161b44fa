import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

const view = () => import('./view.ts');

export function addMachinesCommands(program: Program): void {
  const group = program
    .command('machines')
    .description('List the machines that run agents, with their load')
    .addHelpText('after', examples('aweek machines', 'aweek machines connect'));

  group
    .command('list', { isDefault: true })
    .description('List the machines, and why any cannot take work')
    .addHelpText('after', examples('aweek machines list'))
    .action(
      withSession(async (cli) => {
        const { machineLines } = await view();
        cli.show(await cli.aweek.machines.list(), (result) => machineLines(result, cli.config.timeZone));
      }),
    );

  group
    .command('connect')
    .description("Save the database's address for the heartbeat and workers")
    .addHelpText(
      'after',
      "\nIt takes the address from AWEEK_DATABASE_URL, a prompt or stdin, which\nkeeps it out of your shell's history.",
    )
    .addHelpText('after', examples('aweek machines connect'))
    .action(
      withSession(async (cli) => {
        const ask = async (): Promise<string> =>
          cli.interactive
            ? cli.ask((prompts) => prompts.password({ message: "The database's address (postgres://…)" }))
            : (await import('../input.ts')).readInput('-');
        const url = process.env.AWEEK_DATABASE_URL?.trim() ? undefined : (await ask()).trim() || undefined;
        cli.show(await cli.aweek.machines.connect({ url }), (await view()).connectedLines);
      }),
    );
}
