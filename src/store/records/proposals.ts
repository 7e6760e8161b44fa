// What a planning run submitted for a week, beside the draft tasks themselves.
import { type Static, Type } from '@sinclair/typebox';
import { Id } from '../../core/fields.ts';
import type { Task } from '../../core/task/task.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder } from './agents.ts';
import { draftsOf, revisionOf } from './drafts.ts';

export const Proposal = Type.Object({
  /** The planning task. */
  taskId: Id,
  /** The revision of each task as it was submitted, which tells whether the owner has edited it since. */
  revisions: Type.Array(Type.String()),
  note: Type.Optional(Type.String()),
  /** Suggested edits to plan.md as a unified diff, until they are applied. */
  strategyDiff: Type.Optional(Type.String()),
});
export type Proposal = Static<typeof Proposal>;

const folder = (slug: string): string => `${agentFolder(slug)}/proposals`;

/** Oldest first. */
export function proposedWeeks(files: Files, slug: string): string[] {
  return files.list(folder(slug), '.json');
}

export function readProposal(files: Files, slug: string, week: string): Proposal | undefined {
  return files.read(`${folder(slug)}/${week}.json`, Proposal);
}

export function writeProposal(tx: Transaction, slug: string, week: string, proposal: Proposal): void {
  tx.write(`${folder(slug)}/${week}.json`, Proposal, proposal);
}

/** What a new plan for the week replaces: the last plan's tasks that the owner has neither approved nor edited. */
export function replaceableDrafts(files: Files, slug: string, week: string): Task[] {
  const { revisions = [] } = readProposal(files, slug, week) ?? {};
  return draftsOf(files, slug, week).filter((task) => revisions.includes(revisionOf([task])));
}
