// Models misspell a tool's input. What can only mean one thing is taken to mean it, and the rest is left to be refused.
import type { Judgement, Report } from './run.ts';

type Fields = Record<string, unknown>;

const OUTCOMES: Record<Report['outcome'], RegExp> = {
  done: /^(done|success(ful)?|succeeded|complete(d)?|finished|ok)$/,
  failed: /^(fail(ed|ure)?|error|unsuccessful|gave.up|incomplete|not.(done|completed?))$/,
  blocked: /^(block(ed)?|stuck|needs.(input|help|owner))$/,
};

const FLAGS = new Map([
  ['true', 'done'],
  ['false', 'failed'],
]);

const firstText = (input: Fields, names: string[]): string | undefined =>
  names.map((name) => input[name]).find((value): value is string => typeof value === 'string' && value.trim() !== '');

function meaningOf(word: unknown, meanings: Record<string, RegExp>): string | undefined {
  const plain = typeof word === 'string' ? word.trim().toLowerCase() : '';
  return Object.entries(meanings).find(([, words]) => words.test(plain))?.[0];
}

export function tidyReport(input: Fields): Fields {
  // A run can report only on itself, and must not think that it has done otherwise.
  if ('agent' in input) return input;
  const flag = FLAGS.get(String(input.success).toLowerCase());
  const stated = [input.outcome, input.status, input.state, flag].filter((word) => word !== undefined);
  const meant = new Set((stated.length > 0 ? stated : [input.result]).map((word) => meaningOf(word, OUTCOMES)));
  // Words that name no outcome cast doubt on success, but not on a failure.
  if (!meant.has('done')) meant.delete(undefined);
  const [outcome] = meant;
  if (!outcome || meant.size > 1) return input;
  const summary = firstText(input, [
    'summary',
    'message',
    'reason',
    'details',
    'text',
    'description',
    'error',
    'result',
  ]);
  return { outcome, summary: summary ?? 'The agent gave no summary.' };
}

const QUESTION_FIELDS = ['question', 'questions', 'message', 'text', 'prompt'];

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.trim() ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Options and context, as the CLIs' own question tools take them, follow the question. */
export function tidyQuestion(input: Fields): Fields {
  const field = QUESTION_FIELDS.find((name) => textsIn(input[name]).length > 0);
  if (!field || 'agent' in input) return input;
  const { [field]: question, ...rest } = input;
  return { question: textsIn([question, rest]).join('\n') };
}

const VERDICTS: Record<Judgement['verdict'], RegExp> = {
  approve: /^(approved?|approval|accept(ed)?|pass(ed)?|lgtm|ok)$/,
  revise:
    /^(revise|revision|reject(ed)?|fail(ed)?|sen[dt].back|not.approved|(needs|request).(changes?|revision|work)|changes.requested)$/,
};

const VERDICT_FIELDS = ['verdict', 'decision', 'outcome', 'status', 'result'];
const APPROVAL_FIELDS = ['approved', 'approve'];

/** Whatever else it says, such as a list of issues, becomes the notes. */
export function tidyJudgement(input: Fields): Fields {
  const flags = APPROVAL_FIELDS.map(
    (name) => ({ true: 'approve', false: 'revise' })[String(input[name]).toLowerCase()],
  );
  const stated = [...VERDICT_FIELDS.map((name) => input[name]), ...flags].filter((word) => word !== undefined);
  const meant = new Set(stated.map((word) => meaningOf(word, VERDICTS)));
  // Words that name no verdict cast doubt on an approval, but not on a sending back.
  if (!meant.has('approve')) meant.delete(undefined);
  const [verdict] = meant;
  if (!verdict || meant.size > 1) return input;
  const rest = Object.entries(input).filter(([name]) => ![...VERDICT_FIELDS, ...APPROVAL_FIELDS].includes(name));
  const notes = textsIn(rest.map(([, value]) => value)).join('\n');
  return notes ? { verdict, notes } : { verdict };
}
