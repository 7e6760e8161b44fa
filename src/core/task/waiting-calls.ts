// The calls of a stopped task that the owner can allow, and how they are shown.
import type { Agent } from '../agent.ts';
import type { Denial, RefusedCall, Run } from '../outcome/run.ts';
import { asName, quoted } from '../text/quote.ts';
import { literal, visible } from '../text/text.ts';
import { describeDenial, describeGrants, lastingGrants, type NarrowGrant } from './grants.ts';
import type { Task } from './task.ts';

export type WaitingCall = Denial & { call: RefusedCall };

/** What the owner decides on. */
export interface ApprovalRequest {
  /** The run that made the calls. Pass it back, and a decision holds only for these. */
  runId: string;
  /** Whether an `ask` holds them. Otherwise they were refused. */
  parked: boolean;
  calls: { tool: string; input?: unknown; cwd?: string; outside?: boolean }[];
  /** Each call with all of its arguments. */
  text: string;
  /** What `always` would save, as flags of `aweek agent`. Absent if no lasting grant is narrow enough. */
  saves?: string;
  commands: string[];
}

/** A parked call is the one that stopped the run, so the refusals that came before it are not offered with it. */
export function waitingCalls(task: Task, run: Run | undefined): WaitingCall[] {
  const { status, cause } = task;
  const gaveUp = status === 'failed' && (cause === 'reported' || cause === 'check-failed');
  if (!(status === 'blocked' || gaveUp || (status === 'completed' && cause !== 'owner'))) return [];
  const denials = (run?.denials ?? []).filter((denial): denial is WaitingCall => denial.call !== undefined);
  const parked = denials.filter((denial) => denial.parked);
  if (parked.length > 0) return parked;
  // Outside the sandbox, such a command would get all that it was refused.
  const barred = denials.filter(({ final }) => final).map(({ call }) => call.id);
  return denials.filter(({ call }) => !barred.includes(call.id));
}

/** One command can be refused several things. */
export function distinctCalls(waiting: readonly WaitingCall[]): WaitingCall[] {
  return [...new Map(waiting.map((denial) => [denial.call.id, denial])).values()];
}

/** Undefined unless each of the calls has one. */
export function grantsForAll(
  waiting: readonly WaitingCall[],
  agent: Agent,
  task: Task,
  run: Run,
): NarrowGrant[] | undefined {
  const each = waiting.map((denial) => lastingGrants(denial, agent, task, run));
  return each.every((grants) => grants !== undefined) ? each.flat() : undefined;
}

export function approvalRequest(task: Task, run: Run | undefined, agent: Agent): ApprovalRequest | undefined {
  const waiting = waitingCalls(task, run);
  if (!run || waiting.length === 0) return undefined;
  const calls = distinctCalls(waiting);
  const grants = grantsForAll(waiting, agent, task, run);
  const saves = grants && literal(describeGrants(grants));
  const blocked = waiting.filter(({ action, call }) => call.outside && action !== 'command').map(describeDenial);
  const remarks = [
    blocked.length > 0 && `The sandbox did not let it ${[...new Set(blocked)].join('; ')}.`,
    task.origin && `This work was delegated by ${task.origin.from}.`,
    saves && `Allowing it always saves: ${saves}`,
  ];
  return {
    runId: run.id,
    parked: waiting.some(({ parked }) => parked),
    calls: calls.map(({ tool, call: { input, cwd, outside } }) => ({ tool, input, cwd, outside })),
    text: [...calls.map((call) => describeCall(call, task)), ...remarks].filter(Boolean).join('\n'),
    saves,
    commands: [
      `aweek allow ${task.id}`,
      ...(saves ? [`aweek allow ${task.id} --always`] : []),
      ...(task.status === 'blocked' ? [`aweek deny ${task.id}`] : []),
    ],
  };
}

function describeCall({ tool, call: { id, input, cwd, outside } }: WaitingCall, { decisions }: Task): string {
  const lines = [
    `The call to ${asName(tool)}:`,
    input === undefined
      ? 'Its arguments are not known, as the tool was not on offer. Once allowed, it asks again with them.'
      : quoted([...argumentLines(input), ...(cwd ? argumentLines({ '(in the folder)': cwd }) : [])].join('\n')),
    outside && 'Allowed once, it runs outside the sandbox, and can do whatever you can.',
    decisions?.some((each) => each.id === id && each.usedAt) &&
      'You allowed this same call before, and it may have been made already.',
  ];
  return lines.filter(Boolean).join('\n');
}

/** The lines of a value are indented, so that none can pass for another argument. */
function argumentLines(input: unknown): string[] {
  const lines = Object.entries(input ?? {}).flatMap(([key, value]) => {
    const name = /^[\w ()-]+$/.test(key) && key === key.trim() ? key : JSON.stringify(key);
    const isPlain = typeof value === 'string' && value.trim() !== '';
    const [first = '', ...rest] = visible(isPlain ? value : JSON.stringify(value)).split('\n');
    return rest.length > 0 ? [`${name}:`, ...[first, ...rest].map((line) => `  ${line}`)] : `${name}: ${first}`;
  });
  return lines.length > 0 ? lines.map(visible) : ['(no arguments)'];
}
