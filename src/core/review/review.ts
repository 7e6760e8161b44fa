// What became of a day or a week, from tasks and run records alone.

import { spendOf } from '../budget/budget.ts';
import type { Price } from '../budget/forecast.ts';
import type { Run } from '../outcome/run.ts';
import { kindOf } from '../task/kinds.ts';
import { fixFor, isDraft, isOpen, openQuestion, type Task, type TaskStatus } from '../task/task.ts';
import type { Span } from '../time/time.ts';
import type { AgentAcceptance } from './acceptance.ts';

const FIGURES = [
  'planned',
  'completed',
  'verified',
  'unconfirmed',
  'failed',
  'skipped',
  'blocked',
  'open',
  'runs',
  'tokens',
  'costUsd',
] as const;

/** `planned` = `completed` + `failed` + `skipped` + `blocked` + `open`. `verified` and `unconfirmed` are parts of `completed`. */
export type Figures = Record<(typeof FIGURES)[number], number>;

export interface Feedback {
  text: string;
  date?: string;
  taskId?: string;
  title?: string;
}

interface Named {
  taskId: string;
  title: string;
}

export interface AgentReview {
  agent: string;
  figures: Figures;
  forecast?: Price;
  /** Only a week has it. */
  acceptance?: AgentAcceptance;
  done: (Named & { verified: boolean; unconfirmed?: boolean; refused?: string; summary?: string })[];
  undone: (Named & { status: TaskStatus; reason?: string; mend?: string })[];
  deliverables: { taskId: string; path: string }[];
  questions: (Named & { question: string })[];
  objectives: { objectiveId: string; planned: number; completed: number }[];
  feedback: Feedback[];
}

export interface Evidence {
  agent: string;
  span: Span;
  tasks: readonly Task[];
  /** Every run that was under way in the span. */
  runs: readonly Run[];
  /** Blocked tasks of any week. */
  blocked: readonly Task[];
  feedback: Feedback[];
  forecast?: Price;
}

/** A draft is not planned yet, a routine has no work until its gate opens, and a planning run is aweek's own. */
function countsAsWork(task: Task): boolean {
  const behindGate = task.cause === 'gate-closed' || (task.routineId && task.gate && task.runs.length === 0);
  return !isDraft(task) && !behindGate && kindOf(task).isOwnersWork;
}

const named = ({ id, title }: Task): Named => ({ taskId: id, title });
/** A retry alone would be refused again, and `aweek why` shows the grant that it needs. */
const nextStepFor = (task: Task): string | undefined =>
  task.cause === 'permission' ? `aweek why ${task.id}` : fixFor(task);
const isCompleted = (task: Task): boolean => task.status === 'completed';

export function reviewAgent({ agent, span, runs, blocked, feedback, forecast, ...evidence }: Evidence): AgentReview {
  const tasks = evidence.tasks.filter(countsAsWork);
  const count = (status: TaskStatus): number => tasks.filter((task) => task.status === status).length;
  const summaries = new Map(runs.map(({ taskId, summary }) => [taskId, summary]));
  const made = new Map(runs.flatMap(({ taskId, files = [] }) => files.map((path) => [path, taskId] as const)));
  const { tokens, usd } = spendOf(runs, span);
  return {
    agent,
    figures: {
      planned: tasks.length,
      completed: count('completed'),
      verified: tasks.filter(({ verified }) => verified).length,
      unconfirmed: tasks.filter(({ unconfirmed }) => unconfirmed).length,
      failed: count('failed'),
      skipped: count('skipped'),
      blocked: count('blocked'),
      open: tasks.filter(isOpen).length,
      runs: runs.length,
      tokens,
      costUsd: usd,
    },
    forecast,
    done: tasks.filter(isCompleted).map((task) => ({
      ...named(task),
      verified: task.verified === true,
      unconfirmed: task.unconfirmed,
      refused: task.refused,
      summary: task.reason ?? summaries.get(task.id),
    })),
    undone: tasks
      .filter((task) => !isCompleted(task))
      .map((task) => ({ ...named(task), status: task.status, reason: task.reason, mend: nextStepFor(task) })),
    deliverables: [...made].map(([path, taskId]) => ({ taskId, path })),
    questions: blocked.flatMap((task) => {
      const question = openQuestion(task);
      return question === undefined ? [] : { ...named(task), question };
    }),
    objectives: [...new Set(tasks.flatMap(({ objectiveId }) => objectiveId ?? []))].map((objectiveId) => {
      const serving = tasks.filter((task) => task.objectiveId === objectiveId);
      return { objectiveId, planned: serving.length, completed: serving.filter(isCompleted).length };
    }),
    feedback,
  };
}

export function sumFigures(reviews: readonly AgentReview[]): Figures {
  const sums = FIGURES.map((name) => [name, reviews.reduce((sum, { figures }) => sum + figures[name], 0)]);
  return Object.fromEntries(sums) as Figures;
}

/** Nothing ran and nothing came to an end. A question that is still open is no news. */
export function isQuiet({ runs, planned, open }: Figures): boolean {
  return runs === 0 && planned === open;
}

export interface Review {
  /** An ISO week, or a local date. */
  period: string;
  timeZone: string;
  quiet: boolean;
  figures: Figures;
  agents: AgentReview[];
  /** What waits for the owner's approval now. Only the review of this week or the last lists any. */
  drafts: { agent: string; week: string; tasks: number; price: string }[];
}
