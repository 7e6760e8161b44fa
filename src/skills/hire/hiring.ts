import { Type } from '@sinclair/typebox';
import { type Agent, AgentSettings, DEFAULT_TOKEN_LIMIT, slugFrom } from '../../core/agent.ts';
import { AweekError, invalidInput } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import { starterStrategy } from '../../core/memory/strategy.ts';
import { toIso } from '../../core/time/instant.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { findAgent, readStrategy, writeAgent, writeStrategy } from '../../store/records/agents.ts';
import { restoreIndex } from '../../store/records/tasks.ts';
import {
  createIdentityFile,
  findIdentityFile,
  type IdentityFile,
  readIdentity,
  type Search,
} from '../../subagents/discovery.ts';
import type { Identity } from '../../subagents/identity.ts';
import { isReadme } from '../../subagents/identity-file.ts';
import type { Context } from '../operation.ts';
import { type FromFile, takeFromFile } from './from-file.ts';

export const hiringSettings = Type.Partial(
  Type.Pick(AgentSettings, ['weeklyTokenLimit', 'runner', 'model', 'access']),
).properties;

export function searchFor({ project, config, env }: Context, runner?: RunnerName): Search {
  return { projectDir: project.dir, runner: runner ?? config.runner, env };
}

export function slugForName(name: string): string {
  const slug = slugFrom(name);
  if (!slug)
    throw invalidInput(
      `No slug can be made from "${name}", which has no Latin letter or digit.`,
      'Give a slug too, such as "writer".',
    );
  return slug;
}

export function checkModel(runner: RunnerName, model: string | null | undefined): void {
  const flaw = model && RUNNERS[runner].flawOfModel(model);
  if (flaw) throw invalidInput(flaw, 'Nothing was changed.');
}

/** Writes a new agent's state, and a plan.md unless it has one. */
export function enrol(
  tx: Transaction,
  slug: string,
  settings: Partial<AgentSettings> & Pick<Agent, 'identitySeen'>,
  now: number,
): Agent {
  const { weeklyTokenLimit = DEFAULT_TOKEN_LIMIT, access = 'edit', ...rest } = settings;
  checkModel(rest.runner ?? readConfig(tx).runner, rest.model);
  const agent = { slug, hiredAt: toIso(now), weeklyTokenLimit, access, ...rest };
  writeAgent(tx, agent);
  restoreIndex(tx, slug);
  if (!readStrategy(tx, slug)) writeStrategy(tx, slug, starterStrategy(slug));
  return agent;
}

/** Enrols an agent whose identity file exists, with the model and the limits that the file gives. */
export function enrolFromFile(
  tx: Transaction,
  context: Context,
  file: IdentityFile,
  chosen: Partial<AgentSettings>,
  withLimits = true,
): FromFile {
  if (isReadme(file))
    throw invalidInput(`${file.path} is a README, not an agent.`, 'Choose another name, or rename that file.');
  readIdentity(file);
  const { taken, identitySeen } = takeFromFile(file, context.config, chosen, withLimits);
  const { model = chosen.model, access = chosen.access, toolLimits = chosen.toolLimits } = taken;
  enrol(tx, file.slug, { ...chosen, model, access, toolLimits, identitySeen }, context.now);
  return taken;
}

/** Enrols the agent and writes its identity file. Where one with its slug exists, that file is used as it is. */
export function hireAgent(
  tx: Transaction,
  context: Context,
  slug: string,
  { description, systemPrompt }: Identity,
  chosen: Partial<AgentSettings>,
): { slug: string; path: string; identity: 'kept' | 'created'; taken?: FromFile } {
  const hired = findAgent(tx, slug);
  const search = searchFor(context, hired?.runner ?? chosen.runner);
  const existing = findIdentityFile(search, slug);
  if (hired && existing)
    throw new AweekError(
      'EALREADY_HIRED',
      `${slug} is hired already.`,
      `Choose another name, or edit ${existing.path}.`,
    );
  if (existing)
    return { slug, path: existing.path, identity: 'kept', taken: enrolFromFile(tx, context, existing, chosen) };
  // An agent whose identity file was lost gets a new one and keeps its state.
  if (!hired) enrol(tx, slug, chosen, context.now);
  const { path } = createIdentityFile(search, slug, { description: description.trim(), systemPrompt });
  return { slug, path, identity: 'created' };
}
