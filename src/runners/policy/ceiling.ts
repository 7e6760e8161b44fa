// What is left of a run's bounds on a machine that sets a ceiling.
import { lowerAccess } from '../../core/agent.ts';
import type { Access } from '../../core/fields.ts';
import type { Bounds } from '../runner.ts';

/**
 * The project's machine applies this so that the prompt is accurate, and the worker applies it again because it does
 * not trust the sender. The sandbox never widens a run: commands that need grants at home need them there too, and
 * reach only `hosts`.
 */
export function withinCeiling(bounds: Bounds, ceiling: Access, hosts: readonly string[] = []): Bounds {
  if (ceiling === 'shell') return bounds;
  const sandbox = bounds.sandbox ?? { hosts, onlyAllowed: bounds.access !== 'shell' };
  return { ...bounds, access: lowerAccess(bounds.access, ceiling), sandbox, readPaths: undefined, sealed: true };
}
