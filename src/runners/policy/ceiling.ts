// What is left of a run's bounds on a machine that sets a ceiling.
import { lowerAccess } from '../../core/agent.ts';
import type { Access } from '../../core/fields.ts';
import type { Bounds } from '../runner.ts';

/**
 * Home applies it so that the prompt is true, and the machine again because it does not trust home. The sandbox never
 * widens a run: an agent that needs grants for its commands at home needs them there too, and they reach only `hosts`.
 */
export function withinCeiling(bounds: Bounds, ceiling: Access, hosts: readonly string[] = []): Bounds {
  if (ceiling === 'shell') return bounds;
  const sandbox = bounds.sandbox ?? { hosts, onlyAllowed: bounds.access !== 'shell' };
  return { ...bounds, access: lowerAccess(bounds.access, ceiling), sandbox, readPaths: undefined, sealed: true };
}
