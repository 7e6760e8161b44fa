// Staging the agents of a team's files, with the checks that hiring and `aweek agent` make.

import { relative } from 'node:path';
import { DEFAULT_TOKEN_LIMIT, runnerAndModel } from '../../core/agent.ts';
import { FileError } from '../../core/errors.ts';
import { readConfig } from '../../store/config.ts';
import { readAgent, readStrategy, writeAgent, writeStrategy } from '../../store/records/agents.ts';
import { findIdentityFile, type IdentityFile, readIdentity } from '../../subagents/discovery.ts';
import type { Identity } from '../../subagents/identity.ts';
import { edited } from '../edits.ts';
import { differences, hashOfDeclared, takeFromFile } from '../hire/from-file.ts';
import { checkModel, enrol } from '../hire/hiring.ts';
import { describeMachines } from '../machines/consequence.ts';
import { describeFallbacks } from '../manage/fallbacks.ts';
import { checkReviewer } from '../manage/reviewer.ts';
import { checkedLists } from '../sandbox/reach.ts';
import type { Current } from './current.ts';
import { type IdentityWrite, planIdentity } from './identities.ts';
import { agentPath, blaming, strategyPath } from './layout.ts';
import type { TeamAgent } from './schemas.ts';
import type { Stage } from './stage.ts';

/** A file that names no access level gives the lowest. */
const DEFAULTS = { access: 'read', weeklyTokenLimit: DEFAULT_TOKEN_LIMIT } as const;

function settingsOf({ description, prompt, strategy, ...settings }: TeamAgent): Omit<TeamAgent, 'prompt'> {
  return { ...DEFAULTS, ...settings };
}

function stageSettings(
  { tx, context, border, notes }: Stage,
  slug: string,
  wanted: TeamAgent,
  current?: TeamAgent,
): void {
  const stored = readAgent(tx, slug);
  const edit = border.editOf(current && settingsOf(current), settingsOf(wanted));
  const agent = edited(stored, { ...edit, ...checkedLists(edit, stored, context) });
  checkReviewer(tx, slug, edit.reviewer);
  for (const trusted of edit.trusts ?? []) readAgent(tx, trusted);
  checkModel(runnerAndModel(agent, readConfig(tx)).runner, edit.model);
  if (edit.fallback?.length)
    notes.push(`During an outage, ${slug} will run on ${describeFallbacks(tx, agent).join('; then on ')}.`);
  const moved = describeMachines(slug, edit.machines);
  if (moved) notes.push(moved);
  writeAgent(tx, agent);
}

/** Hiring takes the model and limits of a file that is there. `apply` keeps to the team's files, and names the difference. */
function stageFileSettings({ tx, hiring, notes, taken: allTaken }: Stage, file: IdentityFile): void {
  // Doctor names such a file. It is no reason to refuse a team that takes nothing from it.
  if (!hiring && hashOfDeclared(file) === 'unreadable') return;
  const agent = readAgent(tx, file.slug);
  const { taken, identitySeen } = takeFromFile(file, readConfig(tx), { ...hiring, runner: agent.runner });
  const { model = agent.model, access = agent.access, toolLimits = agent.toolLimits } = taken;
  const unlike = differences(agent, { ...taken, toolLimits }).join(', ');
  if (hiring) {
    writeAgent(tx, { ...agent, model, access, toolLimits, identitySeen });
    allTaken.push(taken);
  } else if (unlike) notes.push(`${file.path} has ${unlike}. To take that, run \`aweek hire ${file.slug} --refresh\`.`);
}

/** Undefined if the file that the agent has will do. */
function stageIdentity(stage: Stage, slug: string, wanted: TeamAgent, isNew: boolean): IdentityWrite | undefined {
  const { tx, context, border, hiring, notes } = stage;
  const { runner } = runnerAndModel(readAgent(tx, slug), readConfig(tx));
  const search = { projectDir: tx.dir, runner, env: context.env };
  const found = findIdentityFile(search, slug);
  const current = found && readIdentity(found);
  if (found && isNew) stageFileSettings(stage, { ...found, slug });
  if (found && hiring) {
    notes.push(`${slug} keeps the identity file that is there: ${found.path}.`);
    return undefined;
  }
  const kept = current && { description: current.description, prompt: current.systemPrompt };
  const edit = border.editOf(kept, { description: wanted.description?.trim() ?? '', prompt: wanted.prompt });
  const identity: Identity = {
    description: edit.description ?? kept?.description ?? '',
    systemPrompt: edit.prompt ?? kept?.prompt ?? '',
  };
  const write = planIdentity(search, slug, identity, found);
  if (write.identity.description === kept?.description && write.identity.systemPrompt === kept.prompt) return undefined;
  const place = relative(tx.dir, write.path);
  if (found)
    notes.push(found.path === write.path ? `${place} is rewritten.` : `${place} takes the place of ${found.path}.`);
  return found?.path === write.path ? { ...write, replaces: current } : write;
}

/** Gives the identity files to write, by slug. */
export function stageAgents(stage: Stage, current: Current): Map<string, IdentityWrite> {
  const { tx, context, source, border, hiring } = stage;
  const damage = current.issues.find(({ agent = '' }) => source.team.agents.has(agent));
  if (damage) throw new FileError(damage.file, damage.message.replace(`${damage.file}: `, ''));
  // All are enrolled first, since one may review or trust another.
  for (const [slug, { strategy }] of source.team.agents) {
    const had = readStrategy(tx, slug);
    if (!current.agents.has(slug)) enrol(tx, slug, DEFAULTS, context.now);
    if (strategy === undefined || (hiring && had)) continue;
    blaming(`${source.label}/${strategyPath(slug)}`, () =>
      writeStrategy(tx, slug, border.editOf({ strategy: had }, { strategy }).strategy ?? had),
    );
  }
  const writes = new Map<string, IdentityWrite>();
  for (const [slug, wanted] of source.team.agents)
    blaming(`${source.label}/${agentPath(slug)}`, () => {
      stageSettings(stage, slug, wanted, current.agents.get(slug));
      const write = stageIdentity(stage, slug, wanted, !current.agents.has(slug));
      if (write) writes.set(slug, write);
    });
  return writes;
}
