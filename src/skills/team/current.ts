// The project's team as its files would describe it, secrets still included.
import type { Static, TObject } from '@sinclair/typebox';
import { runnerAndModel, slugFrom } from '../../core/agent.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import { readConfig } from '../../store/config.ts';
import type { Files } from '../../store/files.ts';
import { type Issue, mapAgents, readStrategy } from '../../store/records/agents.ts';
import { readRoutines } from '../../store/records/routines.ts';
import { readTeamFiles } from '../../store/records/team-files.ts';
import { findIdentityFile, readIdentity } from '../../subagents/discovery.ts';
import type { Identity } from '../../subagents/identity.ts';
import type { Context } from '../operation.ts';
import {
  AgentFile,
  RESULT_LISTS,
  RoutineFile,
  SettingsFile,
  type TeamAgent,
  type TeamRoutine,
  type TeamSettings,
  type WholeTeam,
} from './schemas.ts';

export interface Current extends WholeTeam {
  settings: TeamSettings;
  /** By name. */
  stored: ReadonlyMap<string, Routine>;
  /** The agents that could not be read, and are left out. */
  issues: Issue[];
}

/** The schema's fields in its order, so that the same team always gives the same text. */
function pick<Schema extends TObject>(schema: Schema, from: Readonly<Record<string, unknown>>): Static<Schema> {
  return Object.fromEntries(Object.keys(schema.properties).map((name) => [name, from[name]]));
}

/** A routine keeps the name that a file has given it. Any other is named for its title. */
function named(routines: readonly Routine[], given: Readonly<Record<string, string>>): Map<string, Routine> {
  const byName = new Map<string, Routine>();
  for (const routine of [...routines.filter(({ id }) => given[id]), ...routines.filter(({ id }) => !given[id])]) {
    const base = given[routine.id] ?? (slugFrom(slugFrom(routine.title).slice(0, 56)) || 'routine');
    let name = `${routine.agent}/${base}`;
    for (let count = 2; byName.has(name); count++) name = `${routine.agent}/${base}-${count}`;
    byName.set(name, routine);
  }
  return new Map([...byName].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** An RRULE counts its INTERVAL and COUNT from its start, and may take its day and time from it. */
export function rruleWithStart({ rrule, start = '' }: Pick<Routine, 'rrule' | 'start'>): string | undefined {
  return rrule && `DTSTART:${start.replace(/[-:]/g, '').padEnd(15, '0')} RRULE:${rrule}`;
}

function describeRoutine(routine: Routine, nameOf: (id: string) => string): TeamRoutine {
  const { when, priority, verify, after, prompt } = routine;
  const fields = pick(RoutineFile, {
    ...routine,
    ...(when ? { cron: undefined, rrule: undefined, every: undefined } : { rrule: rruleWithStart(routine) }),
    after: after?.map(nameOf),
    priority: priority === 'medium' ? undefined : priority,
    verify: verify?.files ? { command: verify.command, files: verify.files } : verify?.command,
  });
  return { ...fields, prompt: prompt.replace(/\r\n?/g, '\n').trim() };
}

/** `identities` stand in for files that are still to be written. An agent with no identity file has an empty prompt. */
export function currentTeam(
  files: Files,
  { env }: Pick<Context, 'env'>,
  identities: ReadonlyMap<string, Identity> = new Map(),
): Current {
  const config = readConfig(files);
  const { results, issues } = mapAgents(files, (agent) => {
    const { slug } = agent;
    const file = findIdentityFile({ projectDir: files.dir, runner: runnerAndModel(agent, config).runner, env }, slug);
    const identity = identities.get(slug) ?? (file && readIdentity(file));
    const described: TeamAgent = {
      ...pick(AgentFile, { ...agent, description: identity?.description || undefined }),
      prompt: identity?.systemPrompt ?? '',
      strategy: readStrategy(files, slug),
    };
    return { slug, described, routines: readRoutines(files, slug) };
  });
  const stored = named(
    results.flatMap(({ routines }) => routines),
    readTeamFiles(files).names,
  );
  const names = new Map([...stored].map(([name, { id }]) => [id, name]));
  const nameOf = (id: string): string => names.get(id) ?? id;
  const lists = Object.fromEntries(RESULT_LISTS.map((key) => [key, config[key].map(nameOf)]));
  return {
    settings: pick(SettingsFile, { ...config, ...lists }),
    agents: new Map(results.map(({ slug, described }) => [slug, described])),
    routines: new Map([...stored].map(([name, routine]) => [name, describeRoutine(routine, nameOf)])),
    stored,
    issues,
  };
}
