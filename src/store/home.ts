import { homedir } from 'node:os';
import { join } from 'node:path';

type Environment = Record<string, string | undefined>;

/** An empty variable counts as unset. */
export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

export function configHome(env: Environment): string {
  return env.XDG_CONFIG_HOME || join(homeOf(env), '.config');
}

/** Where Claude Code keeps the user's own settings and subagents. */
export function claudeHome(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
}
