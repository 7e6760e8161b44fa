import type { RunnerName } from '../core/fields.ts';
import type { Runner } from './runner.ts';

export async function loadRunner(name: RunnerName): Promise<Runner> {
  if (name === 'claude') return (await import('./claude/index.ts')).claudeRunner;
  return (await import('./opencode/index.ts')).openCodeRunner;
}
