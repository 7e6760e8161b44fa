// What would have allowed a call that was refused.
import { EXCEPT } from '../access/exceptions.ts';
import { isSandboxed } from '../access/reach.ts';
import { type Agent, lowerAccess, MAX_PATTERN } from '../agent.ts';
import type { Config } from '../config.ts';
import type { Denial, Run } from '../outcome/run.ts';
import type { Explanation } from '../schedule/explain.ts';
import { MASKED } from '../secrets/mask.ts';
import { EXACTLY, matchesPattern } from '../text/pattern.ts';
import { inQuotes } from '../text/quote.ts';
import { shellQuote } from '../text/text.ts';
import { gistOf } from '../text/tool-call.ts';
import { kindOf } from './kinds.ts';
import { awaitsOwner, fixFor, type Task } from './task.ts';

/** A flag of `aweek agent`, and its value. */
export interface Grant {
  flag: keyof typeof LISTS | 'access' | 'trust';
  value: string;
}

/** One that `aweek allow --always` may save. */
export type NarrowGrant = { flag: keyof typeof LISTS; value: string } | { flag: 'access'; value: 'edit' };

const LISTS = { allow: 'allow', ask: 'ask', host: 'hosts', 'read-path': 'readPaths' } as const;

export function describeDenial({ action, target }: Denial): string {
  const what = { command: 'run', write: 'write', read: 'read', network: 'reach', other: 'use' }[action];
  // A target that could pass for a sentence of aweek's is put in quotes.
  return `${what} ${/^[\w /.:=@*-]*$/.test(target) && !/[.:] /.test(target) ? target : inQuotes(target)}`;
}

export function describeGrants(grants: readonly Grant[]): string {
  return [...new Set(grants.map(({ flag, value }) => `--${flag} ${shellQuote(value)}`))].join(' ');
}

/** The narrowest command that would have allowed what was refused. Some things no grant allows. */
export function grantFor(denial: Denial, agent: Agent, task: Task, run: Run): string | undefined {
  return grantForAll([denial], agent, task, run);
}

/** Whether the owner has given, since the run, what would have allowed it. */
export function isGranted(denial: Denial, agent: Agent, task: Task, run: Run, config: Config): boolean {
  if (denial.parked || !kindOf(task).acts) return false;
  const isHeldByChain = run.accessLimit === run.access && run.access !== agent.access;
  const grant = narrowestGrant(denial, isHeldByChain ? agent : { ...agent, access: run.access }, task, run);
  if (!grant) return false;
  const { flag, value } = grant;
  if (flag === 'trust') return agent.trusts?.includes(value) ?? false;
  if (agent.access === 'shell' && run.access !== 'shell' && !run.ceiling) return true;
  if (flag === 'access') return agent.access === value;
  const given = [...(agent[LISTS[flag]] ?? []), ...(flag === 'host' ? config.sandboxHosts : [])];
  // In a line of several commands, a pattern answers for only one.
  const isOneThing = !/[;&|<>`$(\n]/.test(value);
  const covers = (each: string): boolean =>
    flag === 'read-path' ? value.startsWith(`${each}/`) : isOneThing && matchesPattern(each, value);
  return given.some((each) => each === value || covers(each));
}

type Offered = Denial & { grant?: string; granted?: boolean };

/** A sentence for each refusal that comes with no grant to give. */
export function describeUnoffered(denials: readonly Offered[]): string[] {
  const sentences = denials
    .filter(({ grant }) => !grant)
    .map((denial) => `${denial.granted ? 'It may now' : 'No grant lets it'} ${describeDenial(denial)}.`);
  return [...new Set(sentences)];
}

/** The hosts that the sandbox blocked, apart from those that have been granted since. */
export function blockedHosts(denials: readonly Offered[]): string[] {
  return [
    ...new Set(denials.flatMap(({ action, target, granted }) => (action === 'network' && !granted ? target : []))),
  ];
}

function grantForAll(denials: readonly Denial[], agent: Agent, task: Task, run: Run): string | undefined {
  const grants = denials.flatMap((denial) => (denial.parked ? [] : (narrowestGrant(denial, agent, task, run) ?? [])));
  return grants.length > 0 ? [`aweek agent ${agent.slug}`, describeGrants(grants)].join(' ') : undefined;
}

/** For a stuck task: the one command that opens all that the sandbox kept from its commands and its check, and retries. */
export function reopenSandboxed(task: Task, run: Run | undefined, agent: Agent): string | undefined {
  const blocked = run?.denials?.filter(({ tool, call }) => call?.outside || tool === 'verify') ?? [];
  const isStuck = task.status === 'failed' || (task.status === 'blocked' && !awaitsOwner(task));
  const grant = run && isStuck ? grantForAll(blocked, agent, task, run) : undefined;
  return grant && withGrant(grant, fixFor(task));
}

/** What `aweek allow --always` saves. Undefined if that would have to be far more than the call, such as a shell. */
export function lastingGrants(denial: Denial, agent: Agent, task: Task, run: Run): NarrowGrant[] | undefined {
  const { asked = [], needsGrant } = denial.call ?? {};
  const exceptions = asked.map(
    (line): Grant => ({ flag: 'ask', value: EXCEPT + (/^[\w-]+$/.test(line) ? line : EXACTLY + line) }),
  );
  const grants = needsGrant ? [narrowestGrant(denial, agent, task, run), ...exceptions] : exceptions;
  const isNarrow = (grant: Grant | undefined): grant is NarrowGrant =>
    grant !== undefined &&
    grant.flag !== 'trust' &&
    !(grant.flag === 'access' && grant.value === 'shell') &&
    isOneLine(grant.value) &&
    !grant.value.includes(MASKED);
  return grants.every(isNarrow) ? grants : undefined;
}

export function applyGrant(agent: Agent, { flag, value }: NarrowGrant): Agent {
  if (flag === 'access') return { ...agent, access: value };
  // The last `ask` that matches decides, and one that names just this call has no more to say.
  const isReplaced = (each: string): boolean =>
    each === value || (flag === 'ask' && [EXCEPT + each, EXCEPT + EXACTLY + each].includes(value));
  return { ...agent, [LISTS[flag]]: [...(agent[LISTS[flag]] ?? []).filter((each) => !isReplaced(each)), value] };
}

const isOneLine = (pattern: string): boolean => !pattern.includes('\n') && pattern.length <= MAX_PATTERN;

function narrowestGrant(denial: Denial, agent: Agent, task: Task, run: Run): Grant | undefined {
  const { action, target } = denial;
  if (denial.final) return undefined;
  // Nothing that is granted at home lifts a machine's ceiling.
  const isWithinCeiling =
    action === 'network' ||
    action === 'command' ||
    (action === 'write' && run.ceiling !== 'read' && agent.access === 'read');
  if (run.ceiling && !isWithinCeiling) return undefined;
  const { origin } = task;
  if (origin?.access && lowerAccess(agent.access, origin.access) !== agent.access && run.access !== agent.access) {
    const trustHelps = lowerAccess(agent.access, origin.accessBefore ?? 'shell') !== run.access;
    return trustHelps ? { flag: 'trust', value: origin.from } : undefined;
  }
  switch (action) {
    case 'network':
      return { flag: 'host', value: target };
    case 'read':
      return { flag: 'read-path', value: target };
    case 'write': {
      if (agent.access === 'read') return { flag: 'access', value: 'edit' };
      const command = denial.call?.outside && gistOf(denial.call.input);
      return command ? grantOfLine(command, agent) : undefined;
    }
    default:
      return action === 'command' && agent.deny?.some((pattern) => matchesPattern(pattern, target))
        ? undefined
        : grantOfLine(target, agent);
  }
}

function grantOfLine(line: string, agent: Agent): Grant | undefined {
  // A shell's `*` stands for file names, and a pattern's for anything at all.
  const pattern = /\*|^=/.test(line) ? EXACTLY + line : line;
  if (isOneLine(pattern)) return { flag: 'allow', value: pattern };
  // A script cannot be pasted back as a pattern.
  return agent.access === 'shell' ? undefined : { flag: 'access', value: 'shell' };
}

/** For a task that was refused a command which the sandbox would have run. */
export function suggestSandbox(
  task: Task,
  run: Run | undefined,
  agent: Agent,
  config: Config,
): Explanation | undefined {
  const wasRefused = run?.denials?.some(({ action, final, parked }) => action === 'command' && !final && !parked);
  if (!wasRefused || run?.access === 'shell' || task.cause === 'approval' || !kindOf(task).acts) return undefined;
  if (isSandboxed(agent, config)) return undefined;
  const mend = `aweek agent ${agent.slug} --sandbox`;
  return { reason: `With the sandbox on (\`${mend}\`), it could run ordinary commands with no grant.`, mend };
}

/** The command, after the grant that it needs, if there is one. */
export function withGrant(grant: string | undefined, command: string | undefined): string | undefined {
  return [grant, command].filter(Boolean).join(' && ') || undefined;
}
