// The one meaning of an access level. Both CLIs ask before every tool call, and this gives the answer.

import { resolve } from 'node:path';
import { EXACTLY, exactLine } from '../../core/text/pattern.ts';
import type { TurnEvent, TurnRequest } from '../runner.ts';
import { matchesAny, refuseCommand, runsOutsideSandbox } from './commands.ts';
import { locate, refuseRead, refuseWrite, type Scope, scopeOf } from './files.ts';

export type Denial = Extract<TurnEvent, { type: 'denial' }>;

/** Something a tool call would do. The target of `other` is a tool's name: `server_tool` for one of an MCP server. */
export interface Attempt {
  action: Exclude<Denial['action'], 'network'>;
  target: string;
  /** Where a relative path or a command starts, if not in the run's folder. */
  cwd?: string;
}

export interface Refusal {
  denial: Denial;
  /** For the model. */
  message: string;
}

export type Judge = (tool: string, attempts: readonly Attempt[]) => Refusal | undefined;

export function createJudge(
  request: Pick<TurnRequest, 'bounds' | 'folder' | 'env' | 'confinement'>,
  cliFolders: string[],
): Judge {
  if (request.bounds === 'bypass') return () => undefined;
  const scope = scopeOf(request.bounds, request, cliFolders);
  return (tool, attempts) => {
    const refusals = attempts.flatMap((attempt) => refuseAttempt(tool, attempt, scope) ?? []);
    for (const { action, target, cwd = '.' } of refusals.length === 0 ? attempts : [])
      if (action === 'command' && runsOutsideSandbox(target, resolve(scope.folder, cwd), scope))
        request.confinement?.letOut(target);
    // The owner can allow a call only if nothing in it is final.
    return refusals.find(({ denial }) => denial.final) ?? refusals[0];
  };
}

function refuseAttempt(tool: string, { action, target, cwd = '.' }: Attempt, scope: Scope): Refusal | undefined {
  const start = resolve(scope.folder, cwd);
  const isFile = action === 'read' || action === 'write';
  const subject = isFile ? locate(target, start, scope.home) : target;
  const reason = CHECKS[action](subject, scope, start);
  if (!reason) return undefined;
  const readPaths = scope.sandbox && isFile ? [subject] : scope.readPaths;
  const final = CHECKS[action](subject, { ...scope, access: 'shell', allow: [EXACTLY + subject], readPaths }, start);
  const named = isFile ? `It may not ${action} ${resolve(subject)}. ${reason}` : reason;
  return refusal(tool, { action, target: isFile ? resolve(subject) : subject }, named, final !== undefined);
}

/** One that comes from outside aweek's own rules is `final`, since no grant of aweek's lifts it. */
export function refusal(tool: string, { action, target }: Attempt, reason: string, final = true): Refusal {
  return {
    denial: { type: 'denial', action, tool, target, ...(final && { final }) },
    message: `aweek refused this call. ${reason} Nobody is here to approve it: carry on another way, or report that you are blocked.`,
  };
}

/** The `wrote` of a tool's result, from what its call attempted. */
export function writesOf(attempts: readonly Attempt[]): { wrote?: string[] } {
  const wrote = attempts.filter(({ action }) => action === 'write').map(({ target }) => target);
  return wrote.length > 0 ? { wrote } : {};
}

/** The patterns that can name a tool of the owner's MCP servers, as `server_tool`. Other tools need not be offered. */
export function toolGrants(bounds: TurnRequest['bounds']): { allow: string[]; deny: string[] } {
  if (bounds === 'bypass') return { allow: ['*'], deny: [] };
  if (bounds.sealed) return { allow: [], deny: [] };
  const ofTools = (patterns: readonly string[]): string[] =>
    patterns.map((pattern) => exactLine(pattern) ?? pattern.trim()).filter((text) => /^[\w*-]*[_*][\w*-]*$/.test(text));
  const asked = bounds.decisions ? (bounds.ask ?? []) : [];
  const allow = bounds.access === 'shell' ? ['*'] : ofTools([...bounds.allow, ...asked]);
  return { allow, deny: ofTools(bounds.deny) };
}

/** The folder that a search starts in. A glob may climb out of `path`, or be absolute. */
export function searchRoot(path = '.', glob = ''): string {
  const fixed = glob.replace(/[^/]*[*?[{].*$/s, '');
  return /^[/~]/.test(fixed) ? fixed : `${path}/${fixed}`;
}

const CHECKS: Record<Attempt['action'], (subject: string, scope: Scope, cwd: string) => string | undefined> = {
  read: refuseRead,
  write: refuseWrite,
  command: (command, scope, cwd) => refuseCommand(command, cwd, scope),
  other(tool, { access, allow, deny, sealed }) {
    if (sealed) return 'This machine lends no tools of its own to the work that it is sent.';
    if (matchesAny(deny, tool)) return 'The owner has denied it.';
    if (access === 'shell' || matchesAny(allow, tool)) return undefined;
    return `With ${access} access, this tool runs only if the owner has allowed it.`;
  },
};
