// The scratch project that the demo plays in, and the model behind it.
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AweekError } from '../../src/core/errors.ts';
import { RUNNER_NAMES } from '../../src/core/fields.ts';
import { findOnPath } from '../../src/process/path.ts';
import { hostEnv } from '../../test/support/hosts.ts';
import { startModel } from '../../test/support/scripted-model.ts';
import { script } from './errands.ts';

export interface Stage {
  dir: string;
  env: NodeJS.ProcessEnv;
  close(): Promise<void>;
}

function scratchProject(): { root: string; dir: string } {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-demo-')));
  const dir = join(root, 'larder-demo');
  mkdirSync(dir);
  return { root, dir };
}

/** The OpenCode 2 that is pinned in test/hosts, with a home of its own. It sees none of the user's logins. */
export async function scriptedStage(): Promise<Stage> {
  const { root, dir } = scratchProject();
  const model = await startModel(script);
  const { TERM, NO_COLOR } = process.env;
  const env = { ...hostEnv('opencode2', { home: join(root, 'home'), modelUrl: model.url }), TERM, NO_COLOR };
  return { dir, env, close: model.close };
}

/** The user's own CLI and login. Their Slack and their dashboard's token stay out of it. */
export function liveStage(): Stage {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(SLACK|AWEEK)_/.test(name)));
  if (!RUNNER_NAMES.some((name) => findOnPath(name, env))) {
    const hint = 'Install one and log in to it, or leave out --live to use the scripted model.';
    throw new AweekError('ENO_CLI', 'Neither `opencode` nor `claude` is on PATH.', hint);
  }
  return { dir: scratchProject().dir, env, close: async () => {} };
}
