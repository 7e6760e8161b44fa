// The size of a run's first request to the model, beside that of the plain CLI's with the same task and settings.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Access } from '../../src/core/fields.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { type Cli, hostEnv, runnerOf, skipPluginInstall } from './hosts.ts';
import { report, startModel, steps } from './scripted-model.ts';

const TASK = 'Summarise the README in three lines.';
export const LARGE_SERVER = [process.execPath, fileURLToPath(new URL('large-server.mjs', import.meta.url))] as const;

const PLAIN_RUN: Record<Cli, string[]> = {
  claude: ['claude', '-p', TASK],
  opencode: ['opencode', 'run', '--title', 'Plain', TASK],
  opencode2: ['opencode', 'run', '--standalone', '--title', 'Plain', TASK],
};

/** In bytes. With `largeServer`, the owner has an MCP server with 60 tools. `granted` is an `edit` agent that may use it. */
export async function firstRequestSizes(
  cli: Cli,
  root: string,
  { largeServer }: { largeServer: boolean },
): Promise<Record<'plain' | 'edit' | 'granted' | 'shell', number>> {
  const dir = join(root, 'project');
  mkdirSync(dir, { recursive: true });
  skipPluginInstall(join(dir, '.opencode'));
  const model = await startModel(() => 'Done.');
  // Claude Code defers large tools by default, but not behind a custom address such as the scripted model's.
  const env = {
    ...hostEnv(cli, { home: join(root, 'home'), modelUrl: model.url }),
    ENABLE_TOOL_SEARCH: 'true',
    PWD: dir,
  };
  if (largeServer) {
    const [command, ...args] = LARGE_SERVER;
    writeFileSync(join(dir, '.mcp.json'), JSON.stringify({ mcpServers: { large: { command, args } } }));
    writeFileSync(
      join(dir, 'opencode.json'),
      JSON.stringify({ mcp: { large: { type: 'local', command: LARGE_SERVER } } }),
    );
  }
  const sizeOfFirst = async ([program = '', ...args]: string[]): Promise<number> => {
    const before = model.requests.length;
    const running = promisify(execFile)(program, args, { cwd: dir, env });
    running.child.stdin?.end();
    await running;
    const first = model.requests[before];
    if (!first) throw new Error(`${program} called no model.`);
    return Buffer.byteLength(JSON.stringify(first.body));
  };
  try {
    const plain = await sizeOfFirst(PLAIN_RUN[cli]);
    model.script = steps(report('done', 'Summarised.'), 'Done.');
    const aweek = createAweek({ projectDir: dir, env });
    await aweek.setup.init({ runner: runnerOf(cli) });
    await aweek.config.edit({ key: 'desktopNotifications', value: false, confirmed: true });
    await aweek.templates.hire({ name: 'writer', routines: false });
    const sizeAt = async (access: Access, allow: string[] = []): Promise<number> => {
      await aweek.manage.configure({ agent: 'writer', access, allow, confirmed: true });
      return sizeOfFirst([...ownProgram('aweek'), 'run', 'writer', TASK]);
    };
    return {
      plain,
      edit: await sizeAt('edit'),
      granted: await sizeAt('edit', ['large_*']),
      shell: await sizeAt('shell'),
    };
  } finally {
    await model.close();
  }
}
