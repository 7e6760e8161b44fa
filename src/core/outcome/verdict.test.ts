import { expect, test } from 'vitest';
import type { Ending } from './ending.ts';
import type { Standing } from './standing.ts';
import { verdictOf } from './verdict.ts';

const finished: Ending = { kind: 'finished', text: 'Done.' };
const passed: Ending = { ...finished, check: { flaws: [], output: '' } };
const flawed: Ending = { ...finished, check: { flaws: ['out.md is empty.'], output: '' } };
const silent: Ending = { kind: 'finished', text: '', silent: true };
const fault = (transient: boolean): Ending => ({ kind: 'fault', message: 'No.', transient });
const stopped = (by: object): Ending => ({ kind: 'stopped', by });

const said = (outcome: string) => ({ report: { outcome, summary: 'So.' } });
const refused = { denials: [{ action: 'command', tool: 'Bash', target: 'ls' }] };
const checked = { hasCheck: true };

const TABLE: [what: string, Ending, Partial<Standing>, verdict: string][] = [
  ['reported done', finished, said('done'), 'completed'],
  ['reported done after a refusal', finished, { ...said('done'), ...refused }, 'completed refused'],
  ['reported failure', finished, said('failed'), 'failed reported'],
  ['reported failure while waiting for others', finished, { ...said('failed'), awaited: ['a'] }, 'failed reported'],
  ['reported blocked', finished, said('blocked'), 'blocked reported'],
  ['reported blocked after a refusal', finished, { ...said('blocked'), ...refused }, 'blocked permission'],
  ['asked, whatever it reported', finished, { ...said('done'), question: 'Which?' }, 'blocked question'],
  ['waits for others', finished, { ...said('done'), awaited: ['a'] }, 'waiting delegated'],
  ['never reported', finished, {}, 'completed unconfirmed'],
  ['never reported, after a refusal', finished, refused, 'blocked permission'],
  ['passed its check without a report', passed, checked, 'completed verified'],
  ['passed its check after a refusal', passed, { ...checked, ...refused }, 'completed verified refused'],
  ['failed its check, though reported done', flawed, { ...checked, ...said('done') }, 'retry check-failed'],
  ['handed in no plan', finished, { ...checked, ...said('done'), missing: 'No draft.' }, 'failed check-failed'],
  ['said and did nothing', silent, checked, 'retry api-error backOff'],
  ['said nothing, having reported before a crash', silent, said('done'), 'completed'],
  ['halted by a hook', { kind: 'halted', message: 'No.' }, said('done'), 'blocked hook'],
  ['a transient fault after reporting done', fault(true), said('done'), 'retry api-error backOff'],
  ['a lasting fault', fault(false), {}, 'failed api-error'],
  ['an outage', { kind: 'outage', cause: 'offline', message: '' }, {}, 'resume outage'],
  ['a crash', { kind: 'crashed', message: '' }, {}, 'retry crash'],
  ['a lost conversation', { kind: 'conversation-lost' }, {}, 'retry crash'],
  ['a refusal to bypass', { kind: 'bypass-refused', message: '' }, {}, 'retry crash'],
  ['a damaged file', { kind: 'broken', message: '', transient: true }, {}, 'retry crash backOff'],
  ['no worktree', { kind: 'broken', message: '', transient: false }, {}, 'failed crash'],
  ['a closed gate', { kind: 'gate-closed', message: '' }, {}, 'skipped gate-closed'],
  ['a broken gate', { kind: 'gate-fault', message: '' }, {}, 'failed gate-fault'],
  ['cancelled', stopped({ for: 'cancel' }), {}, 'skipped cancelled'],
  ['shut down', stopped({ for: 'shutdown' }), {}, 'resume stopped'],
  ['out of budget', stopped({ for: 'budget', reason: '' }), {}, 'resume budget'],
  ['at its own limit', stopped({ for: 'task-limit', limit: 5 }), {}, 'failed task-limit'],
  ['too long', stopped({ for: 'timeout', seconds: 5 }), {}, 'retry timeout backOff'],
  ['too quiet', stopped({ for: 'silence', seconds: 5 }), {}, 'retry timeout backOff'],
  ['stopped by nobody', { kind: 'stopped' }, {}, 'retry crash'],
  ['cancelled as it crashed', { kind: 'crashed', message: '' }, { cancelled: true }, 'skipped cancelled'],
  ['cancelled as it completed', finished, { ...said('done'), cancelled: true }, 'completed'],
  ['cancelled as it failed', fault(false), { cancelled: true }, 'failed api-error'],
];

test.each(TABLE)('%s', (_what, ending, standing, expected) => {
  const verdict = verdictOf(ending, { denials: [], awaited: [], hasCheck: false, ...standing });
  const marks = ['verified', 'unconfirmed', 'refused', 'backOff'].filter((mark) => verdict[mark]);
  expect([verdict.next, verdict.cause ?? [], marks].flat().join(' ')).toBe(expected);
});
