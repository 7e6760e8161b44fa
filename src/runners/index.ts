import type { RunnerName } from '../core/fields.ts';
import type { Runner } from './runner.ts';

export async function loadRunner(name: RunnerName): Promise<Runner> {
  throw new Error(`The ${name} runner is not built.`);
}
