// A run's first request to the model, beside that of the plain CLI's with the same task and settings.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Access } from '../../src/core/fields.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { type Cli, hostEnv, runnerOf, skipPluginInstall } from './hosts.ts';
import { report, type Script, startModel, steps } from './scripted-model.ts';

export const TASK = 'Summarise the README in three lines.';
export const LARGE_SERVER = [process.execPath, fileURLToPath(new URL('large-server.mjs', import.meta.url))] as const;

const PLAIN_RUN: Record<Cli, string[]> = {
  claude: ['claude', '-p', TASK],
  opencode: ['opencode', 'run', '--title', 'Plain', TASK],
  opencode2: ['opencode', 'run', '--standalone', '--title', 'Plain', TASK],
};

/** A project with the writer starter, on which a real CLI can also be run without aweek. Close its model afterwards. */
export async function besidePlainCli(cli: Cli, root: string) {
  const dir = join(root, 'project');
  mkdirSync(dir, { recursive: true });
  skipPluginInstall(join(dir, '.opencode'));
  const model = await startModel();
  // Claude Code defers large tools by default, but not behind a custom address such as the scripted model's.
  const env = {
    ...hostEnv(cli, { home: join(root, 'home'), modelUrl: model.url }),
    ENABLE_TOOL_SEARCH: 'true',
    PWD: dir,
  };
  const aweek = createAweek({ projectDir: dir, env });

  /** Runs the command to its end, and gives its first request's size and how long that took to come. */
  async function firstRequest([program = '', ...args]: string[], script: Script) {
    let first: { bytes: number; ms: number } | undefined;
    const start = performance.now();
    model.script = (request) => {
      first ??= { ms: performance.now() - start, bytes: Buffer.byteLength(JSON.stringify(request.body)) };
      return script(request);
    };
    const running = promisify(execFile)(program, args, { cwd: dir, env });
    running.child.stdin?.end();
    await running;
    if (!first) throw new Error(`${program} called no model.`);
    return first;
  }

  return {
    dir,
    model,
    aweek,
    async hireWriter() {
      await aweek.setup.init({ runner: runnerOf(cli) });
      await aweek.config.edit({ key: 'desktopNotifications', value: false, confirmed: true });
      await aweek.templates.hire({ name: 'writer', routines: false });
    },
    ofPlainCli: () => firstRequest(PLAIN_RUN[cli], () => 'Done.'),
    ofAweek: (...args: string[]) =>
      firstRequest([...ownProgram('aweek'), ...args], steps(report('done', 'Summarised.'), 'Done.')),
  };
}

/** In bytes. With `largeServer`, the owner has an MCP server with 60 tools. `granted` is an `edit` agent that may use it. */
export async function firstRequestSizes(
  cli: Cli,
  root: string,
  { largeServer }: { largeServer: boolean },
): Promise<Record<'plain' | 'edit' | 'granted' | 'shell', number>> {
  const { dir, model, aweek, hireWriter, ofPlainCli, ofAweek } = await besidePlainCli(cli, root);
  if (largeServer) {
    const [command, ...args] = LARGE_SERVER;
    writeFileSync(join(dir, '.mcp.json'), JSON.stringify({ mcpServers: { large: { command, args } } }));
    writeFileSync(
      join(dir, 'opencode.json'),
      JSON.stringify({ mcp: { large: { type: 'local', command: LARGE_SERVER } } }),
    );
  }
  const sizeAt = async (access: Access, allow: string[] = []): Promise<number> => {
    await aweek.manage.configure({ agent: 'writer', access, allow, confirmed: true });
    return (await ofAweek('run', 'writer', TASK)).bytes;
  };
  try {
    const plain = (await ofPlainCli()).bytes;
    await hireWriter();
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
