import { type Agent, lowerAccess, MAX_PATTERN } from '../agent.ts';
import type { Denial, Run } from '../outcome/run.ts';
import { EXACTLY, matchesPattern } from '../text/pattern.ts';
import { inQuotes } from '../text/quote.ts';
import { shellQuote } from '../text/text.ts';
import type { Task } from './task.ts';

export function describeDenial({ action, target }: Denial): string {
  const what = { command: 'run', write: 'write', read: 'read', other: 'use' }[action];
  // A target that could pass for a sentence of aweek's is put in quotes.
  return `${what} ${/^[\w /.:=@*-]*$/.test(target) && !/[.:] /.test(target) ? target : inQuotes(target)}`;
}

/** The narrowest command that would have allowed what was refused. Some things no grant allows. */
export function grantFor(denial: Denial, agent: Agent, task: Task, run: Run): string | undefined {
  if (denial.final) return undefined;
  const { origin } = task;
  if (origin?.access && lowerAccess(agent.access, origin.access) !== agent.access && run.access !== agent.access) {
    const trustHelps = lowerAccess(agent.access, origin.accessBefore ?? 'shell') !== run.access;
    return trustHelps ? `aweek agent ${agent.slug} --trust ${origin.from}` : undefined;
  }
  if (denial.action === 'command' && agent.deny?.some((pattern) => matchesPattern(pattern, denial.target)))
    return undefined;
  // A shell's `*` stands for file names, and a pattern's for anything at all.
  const pattern = /\*|^=/.test(denial.target) ? EXACTLY + denial.target : denial.target;
  // A script cannot be pasted back as a pattern.
  if (denial.action === 'command' && (pattern.includes('\n') || pattern.length > MAX_PATTERN))
    return agent.access === 'shell' ? undefined : `aweek agent ${agent.slug} --access shell`;
  if (denial.action === 'command' || denial.action === 'other')
    return `aweek agent ${agent.slug} --allow ${shellQuote(pattern)}`;
  return denial.action === 'write' && agent.access === 'read' ? `aweek agent ${agent.slug} --access edit` : undefined;
}

/** The command, after the grant that it needs, if there is one. */
export function withGrant(grant: string | undefined, command: string | undefined): string | undefined {
  return [grant, command].filter(Boolean).join(' && ') || undefined;
}
