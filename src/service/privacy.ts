import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';
import type { Warning } from './job.ts';

const GUARDED_IN_HOME = ['Desktop', 'Documents', 'Downloads', 'Library/Mobile Documents', 'Library/CloudStorage'];

/** macOS refuses these folders to a launchd agent, often with no prompt. Terminal's permission does not carry over. */
export function privacyWarnings(realProjectDir: string, env: Environment): Warning[] {
  const guarded = [...GUARDED_IN_HOME.map((folder) => join(homeOf(env), folder)), '/Volumes'];
  const folder = guarded.find((path) => `${realProjectDir}/`.toLowerCase().startsWith(`${path.toLowerCase()}/`));
  if (!folder) return [];
  return [
    {
      message: `macOS privacy rules cover ${folder}, so scheduled runs may be refused this project's files.`,
      mend: 'Move the project to a folder such as ~/Projects, then run `aweek service install` there.',
    },
  ];
}
