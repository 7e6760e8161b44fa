// Somebody with Node, npm and an agent CLI, an empty project, and no aweek yet.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { shellQuote } from '../../src/core/text/text.ts';
import { standInSchedulers } from '../service/schedulers.ts';
import { type Cli, hostEnv, runnerOf, skipPluginInstall } from '../support/hosts.ts';
import { aweekTool, startModel, steps, writeFile } from '../support/scripted-model.ts';
import { run, snapshotRepository, withNpm } from './packaging.ts';

const WRITER = { name: 'Writer', description: 'Writes notes', systemPrompt: 'You write notes.' };

export async function newcomer(cli: Cli = 'claude') {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'aweek-install-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const repository = snapshotRepository(join(root, 'repository'));
  const [home, project] = [join(root, 'home'), join(root, 'project')];
  fs.mkdirSync(project);
  if (cli === 'opencode') skipPluginInstall(join(project, '.opencode'));
  const done = aweekTool('report', { outcome: 'done', summary: 'Wrote it' });
  const model = await startModel(steps(writeFile('notes.md', 'Shipped.'), done, 'Done.'));
  onTestFinished(() => model.close());
  const env = withNpm(hostEnv(cli, { home, modelUrl: model.url }), home);
  const prefix = join(home, 'global');
  env.PATH = `${prefix}/bin:${standInSchedulers(join(home, 'tools')).bin}:${env.PATH}`;
  env.npm_config_prefix = prefix;
  const sh = (line: string) => run('sh', ['-c', line], project, env);
  const exec = async (operation: string, input = {}) =>
    JSON.parse(await sh(`aweek exec ${operation} ${shellQuote(JSON.stringify(input))}`));

  /** Approves a task on which the model writes notes.md. */
  async function planNotes() {
    await exec('setup init', { runner: runnerOf(cli) });
    await exec('hire create', WRITER);
    const task = { title: 'Notes', prompt: 'Write the notes.' };
    await exec('plan adjust', { agent: 'writer', changes: [{ op: 'add', task }] });
    await exec('plan approve', { agent: 'writer' });
  }
  const installedMiB = async () => Number.parseInt(await sh(`du -sk ${prefix}`), 10) / 1024;
  return { repository, home, project, prefix, model, env, sh, exec, planNotes, installedMiB };
}

/** What the plugin's SessionStart hook prints. */
export function runHook(env): string {
  return execFileSync('/bin/sh', [join(env.CLAUDE_PLUGIN_ROOT, '.claude-plugin/session-start.sh')], {
    env,
    encoding: 'utf8',
  });
}
