import type { RunnerName } from '../core/fields.ts';
import { claude } from './claude/description.ts';
import type { RunnerDescription } from './description.ts';
import { opencode } from './opencode/description.ts';

export const RUNNERS: Record<RunnerName, RunnerDescription> = { opencode, claude };

/** The preferred one first. */
export const ALL_RUNNERS = Object.values(RUNNERS);

/** Whether any CLI counts the variable among those of that kind. */
export function isRunnerVariable(kind: 'credentials' | 'settings' | 'session', name: string): boolean {
  return ALL_RUNNERS.some(({ variables }) => variables[kind].test(name));
}
