import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addMcpCommand(program: Program): void {
  program
    .command('mcp')
    .description('Serve the operations to an MCP client on stdio')
    .addHelpText('after', examples('aweek mcp --project-dir ~/code/shop'))
    .action(
      withSession(async (cli) => {
        const { serveMcp } = await import('../../mcp/server.ts');
        await serveMcp({ projectDir: cli.options.projectDir }, cli.call);
      }),
    );
}
