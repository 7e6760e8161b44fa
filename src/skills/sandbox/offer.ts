// What the owner needs to know before turning the sandbox on.
import type { Warning } from '../../service/job.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readDeclined } from '../../store/records/offers.ts';
import type { Context } from '../operation.ts';
import type { Registry } from './registries.ts';
import { troubleWarnings, wayOutWarnings } from './warnings.ts';

export interface SandboxOffer {
  on: boolean;
  canStart: boolean;
  /** The hosts that the project's package managers use, and that `sandboxHosts` does not hold yet. */
  registries: Registry[];
  /** Why it cannot start here, and the patterns that would be ways out of it. */
  warnings: Warning[];
}

export function isSandboxOffered({ project, config }: Context): boolean {
  return !config.sandbox && !readDeclined(project).includes('sandbox');
}

export async function describeOffer({ project, config, env }: Context): Promise<SandboxOffer> {
  const { findRegistries } = await import('./registries.ts');
  const [trouble, registries] = await Promise.all([troubleWarnings(env), findRegistries(project.dir, env)]);
  return {
    on: config.sandbox,
    canStart: trouble.length === 0,
    registries: registries.filter(({ host }) => !config.sandboxHosts.includes(host)),
    warnings: [...trouble, ...wayOutWarnings(mapAgents(project, (agent) => agent).results, { sandbox: true })],
  };
}
