// Models misspell a tool's input. What can only mean one thing is taken to mean it, and the rest is left to be refused.
import type { Report } from './run.ts';

type Fields = Record<string, unknown>;

const OUTCOMES: Record<Report['outcome'], RegExp> = {
  done: /^(done|success(ful)?|succeeded|complete(d)?|finished|ok)$/,
  failed: /^(fail(ed|ure)?|error|unsuccessful|gave.up)$/,
  blocked: /^(block(ed)?|stuck|needs.(input|help|owner))$/,
};

const firstText = (input: Fields, names: string[]): string | undefined =>
  names.map((name) => input[name]).find((value): value is string => typeof value === 'string' && value.trim() !== '');

function outcomeIn(word: unknown): string | undefined {
  const plain = typeof word === 'string' ? word.trim().toLowerCase() : '';
  return Object.entries(OUTCOMES).find(([, words]) => words.test(plain))?.[0];
}

export function tidyReport(input: Fields): Fields {
  // A run can report only on itself, and must not think that it has done otherwise.
  if ('agent' in input) return input;
  const flag = typeof input.success === 'boolean' ? (input.success ? 'done' : 'failed') : undefined;
  const stated = [input.outcome, input.status, input.state, flag].filter((word) => word !== undefined);
  const meant = new Set((stated.length > 0 ? stated : [input.result]).map(outcomeIn));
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

export function tidyQuestion(input: Fields): Fields {
  const question = firstText(input, ['question', 'message', 'text', 'prompt']);
  return question && Object.keys(input).length === 1 ? { question } : input;
}
