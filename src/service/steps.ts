// Idempotent changes to files outside the project, each reported as a step.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { exists } from '../files/text-file.ts';

export interface Step {
  name: string;
  outcome: 'created' | 'updated' | 'removed' | 'skipped';
  path?: string;
}

export function changed(...steps: Step[]): boolean {
  return steps.some((step) => step.outcome !== 'skipped');
}

export function putFile(name: string, path: string, text: string, mode = 0o644): Step {
  const before = exists(path) ? readFileSync(path, 'utf8') : undefined;
  if (before === text) return { name, outcome: 'skipped', path };
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // A shell reads its script as it goes, so a launcher must be replaced and never rewritten.
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode, flush: true });
  renameSync(draft, path);
  return { name, outcome: before === undefined ? 'created' : 'updated', path };
}

export function dropPath(name: string, path: string): Step {
  const outcome = exists(path) ? 'removed' : 'skipped';
  rmSync(path, { recursive: true, force: true });
  return { name, outcome, path };
}
