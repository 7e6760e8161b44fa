// Models misspell a tool's input. What can only mean one thing is taken to mean it, and the rest is left to be refused.
import type { Report } from './run.ts';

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

function outcomeIn(word: unknown): string | undefined {
  const plain = typeof word === 'string' ? word.trim().toLowerCase() : '';
  return Object.entries(OUTCOMES).find(([, words]) => words.test(plain))?.[0];
}

export function tidyReport(input: Fields): Fields {
  // A run can report only on itself, and must not think that it has done otherwise.
  if ('agent' in input) return input;
  const flag = FLAGS.get(String(input.success).toLowerCase());
  const stated = [input.outcome, input.status, input.state, flag].filter((word) => word !== undefined);
  const meant = new Set((stated.length > 0 ? stated : [input.result]).map(outcomeIn));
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
