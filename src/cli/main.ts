import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { describeError } from '../core/errors.ts';
import { call, openProject, refuseInsideRun } from '../skills/registry.ts';

export async function main(argv: string[]): Promise<void> {
  const program = new Command('aweek').option('--project-dir <dir>');
  program
    .command('exec <module> <fn> [json]')
    .option('--input-json <file>')
    .action(async (module: string, name: string, json: string | undefined, { inputJson }: { inputJson?: string }) => {
      const text = inputJson ? readFileSync(inputJson === '-' ? 0 : inputJson, 'utf8') : json;
      console.log(JSON.stringify(await call(module, name, JSON.parse(text ?? '{}'), program.opts()), null, 2));
    });
  program
    .command('heartbeat')
    .option('--wait')
    .option('--watch')
    .action(async ({ wait, watch }: { wait?: boolean; watch?: boolean }) => {
      refuseInsideRun(process.env, 'the heartbeat');
      const project = openProject(program.opts());
      if (!watch) await (await import('../heartbeat/tick.ts')).tick(project, process.env, wait);
      else {
        const watcher = { signal: new AbortController().signal, onTick: () => {}, onFault: console.error };
        await (await import('../heartbeat/watch.ts')).watch(project, process.env, watcher);
      }
    });
  program.command('mcp').action(async () => (await import('../mcp/server.ts')).serveMcp(program.opts()));
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(JSON.stringify({ error: describeError(error) }));
    process.exitCode = 1;
  }
}
