// The model and the limits that an identity file gives, for a new agent or beside those of a hired one.
import { createHash } from 'node:crypto';
import { describeLimits, formatLimit } from '../../core/access/tool-limits.ts';
import type { Agent, AgentSettings } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import { FileError } from '../../core/errors.ts';
import { type Taken, take } from '../../core/identity/taking.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { type IdentityFile, readDeclared } from '../../subagents/identity-file.ts';

export type FromFile = Taken & { slug: string; path: string };

/** Stands for what the file says about a model and limits. Undefined if it says nothing. */
export function hashOfDeclared(file: IdentityFile): string | undefined {
  try {
    const { model, limits } = readDeclared(file);
    if (!model && limits.length === 0) return undefined;
    return createHash('sha256')
      .update(JSON.stringify([model, limits.map(formatLimit)]))
      .digest('hex')
      .slice(0, 16);
  } catch (error) {
    if (error instanceof FileError) return 'unreadable';
    throw error;
  }
}

export function takeFromFile(
  file: IdentityFile,
  config: Config,
  chosen: Partial<Pick<AgentSettings, 'runner' | 'model' | 'access'>>,
  withLimits = true,
): { taken: FromFile; identitySeen?: string } {
  const declared = readDeclared(file, withLimits);
  const { name, title, identities } = RUNNERS[chosen.runner ?? config.runner];
  const model =
    declared.model && identities.modelFor(declared.model, name === config.runner ? config.model : undefined);
  const taken = take(declared, { title, model }, chosen);
  if (!withLimits) taken.leftOut.unshift({ field: 'limits', reason: 'You chose to hire it without them.' });
  return { taken: { slug: file.slug, path: file.path, ...taken }, identitySeen: hashOfDeclared(file) };
}

/** Each setting of the agent that is not as its file has it, in words. */
export function differences(agent: Agent, { model, access, toolLimits }: Taken): string[] {
  const listed = (lines: readonly string[] = []): string => describeLimits(lines).join('; ') || 'none';
  const pairs = [
    ['model', model, agent.model ?? 'the default'],
    ['access', access, agent.access],
    ['limits', listed(toolLimits), listed(agent.toolLimits)],
  ];
  return pairs.flatMap(([name, inFile, now]) => (inFile && inFile !== now ? `${name}: ${inFile} (now ${now})` : []));
}
