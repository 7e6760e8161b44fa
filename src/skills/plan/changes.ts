// A batch of changes to an agent's weeks. It runs inside one transaction, so a flaw anywhere writes nothing.

import { type Static, Type } from '@sinclair/typebox';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { Exactly, Id } from '../../core/fields.ts';
import { droppedGoals } from '../../core/memory/strategy.ts';
import { newTask, type Task } from '../../core/task/task.ts';
import { toIso } from '../../core/time/instant.ts';
import { newTaskId } from '../../files/ids.ts';
import { readConfig } from '../../store/config.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { readStrategy, writeStrategy } from '../../store/records/agents.ts';
import { keepForecast } from '../../store/records/forecast.ts';
import { findTask, readWeek, removeTask, removeTasks, saveTasks, writeWeek } from '../../store/records/tasks.ts';
import { saveIfRoom } from '../../store/records/week-room.ts';
import { changesTo, edited, titleAfter } from '../edits.ts';
import { checkReviewer } from '../manage/reviewer.ts';
import { requireConfirmation } from '../operation.ts';
import { takeTask } from '../routines/occurrences.ts';
import { checkOwnModel } from './own-model.ts';
import { placeInTime, TaskInput, toVerify } from './task-input.ts';

const Add = Exactly({ op: Type.Literal('add'), task: TaskInput });
const Update = Exactly({ op: Type.Literal('update'), id: Id, set: Exactly(changesTo(TaskInput.properties)) });
const Remove = Exactly({ op: Type.Literal('remove'), id: Id });
export type Change = Static<typeof Add> | Static<typeof Update> | Static<typeof Remove>;

export const Change = Type.Unsafe<Change>({
  type: 'object',
  discriminator: { propertyName: 'op' },
  oneOf: [Add, Update, Remove],
  expected: 'a change whose "op" is add, update or remove',
});

export interface Batch {
  agent: string;
  /** What an agent adds is a draft even in an approved week. */
  author: Task['author'];
  now: number;
}

/** Returns the tasks that were added or updated, in the order of the changes. */
export function applyChanges(tx: Transaction, changes: readonly Change[], batch: Batch): Task[] {
  const addedIds = changes.filter(({ op }) => op === 'add').map(newTaskId);
  const unusedIds = [...addedIds];
  const touched = new Map<string, Task>();
  // Each write costs as much as the whole week, so changes are gathered until one needs the result of another.
  const [unsaved, unremoved]: [Task[], Task[]] = [[], []];
  const write = (): void => {
    removeTasks(tx, unremoved.splice(0));
    saveIfRoom(tx, unsaved.splice(0));
  };
  for (const change of changes) {
    if (change.op !== 'add' && [...unsaved, ...unremoved].some(({ id }) => id === change.id)) write();
    if (change.op === 'remove') {
      unremoved.push(unlessRunning(takeTask(tx, change.id, batch.agent)));
      touched.delete(change.id);
      continue;
    }
    const task = change.op === 'add' ? add(tx, unusedIds.shift() ?? '', change.task, batch) : update(tx, change, batch);
    const linked = { ...task, after: task.after?.map((id) => (/^#\d+$/.test(id) ? addedId(addedIds, id) : id.trim())) };
    unsaved.push(linked);
    touched.set(task.id, linked);
  }
  write();
  const reordered = changes.flatMap((change) => (change.op === 'update' && change.set.after ? change.id : []));
  const sound = new Set<string>();
  for (const task of touched.values()) {
    if (!addedIds.includes(task.id) && !reordered.includes(task.id)) continue;
    for (const id of task.after ?? []) takeTask(tx, id);
    refuseCycle(tx, task, [], sound);
  }
  return [...touched.values()];
}

function addedId(addedIds: readonly string[], reference: string): string {
  const id = addedIds[Number(reference.slice(1)) - 1];
  if (!id)
    throw invalidInput(
      `"after" names ${reference}, and this batch adds ${addedIds.length}.`,
      'Count the added tasks from #1.',
    );
  return id;
}

function approvalIn(files: Files, week: string, { agent, author, now }: Batch): string | undefined {
  return author === 'owner' && readWeek(files, agent, week).approvedAt ? toIso(now) : undefined;
}

function add(tx: Transaction, id: string, input: TaskInput, batch: Batch): Task {
  const { agent, author, now } = batch;
  checkReviewer(tx, agent, input.reviewer);
  checkOwnModel(tx, agent, input.model);
  const place = placeInTime(input, readConfig(tx).timeZone, now);
  const approvedAt = approvalIn(tx, place.week, batch);
  return newTask({
    id,
    agent,
    source: 'plan',
    ...input,
    ...place,
    verify: toVerify(input.verify),
    author,
    createdAt: toIso(now),
    approvedAt,
  });
}

function update(tx: Transaction, { id, set }: Static<typeof Update>, batch: Batch): Task {
  const stored = takeTask(tx, id, batch.agent);
  checkReviewer(tx, stored.agent, set.reviewer);
  checkOwnModel(tx, stored.agent, set.model);
  const { runAt, week, verify, ...plain } = set;
  const task = edited(stored, {
    ...plain,
    title: titleAfter(stored, plain),
    verify: verify === null ? null : toVerify(verify),
  });
  if (runAt === undefined && !week) return task;

  if (stored.source === 'inbox')
    throw invalidInput(`${id} is inbox work, which runs at once.`, 'Cancel it, and add a task to the plan instead.');
  const given = {
    runAt: runAt === undefined ? stored.runAt : (runAt ?? undefined),
    week: week ?? (runAt === null ? stored.week : undefined),
  };
  const place = placeInTime(given, readConfig(tx).timeZone, batch.now);
  const moved = { ...task, ...place, queuedAt: undefined, queuedMs: undefined };
  if (place.week === stored.week) return moved;
  removeTask(tx, stored);
  // Only an approved week runs, so a planned task takes on the approval of the week that it moves to.
  const follows =
    stored.source === 'plan' && stored.status === 'pending' && (stored.approvedAt || stored.author === 'owner');
  return follows ? { ...moved, approvedAt: approvalIn(tx, place.week, batch) } : moved;
}

function unlessRunning(task: Task): Task {
  if (task.status === 'in-progress')
    throw new AweekError(
      'ETASK_STATE',
      `Task ${task.id} is running.`,
      `Stop it first with \`aweek cancel ${task.id}\`.`,
    );
  return task;
}

function refuseCycle(files: Files, task: Task, path: string[], sound: Set<string>): void {
  if (path.includes(task.id)) {
    const cycle = [...path.slice(path.indexOf(task.id)), task.id].join(' → ');
    throw new AweekError(
      'ECYCLE',
      `These tasks would wait for each other for ever, in a cycle: ${cycle}.`,
      'Take one of them out of "after".',
    );
  }
  if (sound.has(task.id)) return;
  for (const id of task.after ?? []) {
    const earlier = findTask(files, id);
    if (earlier) refuseCycle(files, earlier, [...path, task.id], sound);
  }
  sound.add(task.id);
}

/** Approves the drafts, and their weeks with them. */
export function approveDrafts(tx: Transaction, slug: string, drafts: readonly Task[], now: number): Task[] {
  const approved = drafts.map((task) => ({ ...task, approvedAt: toIso(now) }));
  saveTasks(tx, approved);
  for (const week of new Set(drafts.map((task) => task.week))) {
    const stored = readWeek(tx, slug, week);
    writeWeek(tx, slug, week, { approvedAt: stored.approvedAt ?? toIso(now), tasks: stored.tasks });
    if (!stored.approvedAt) keepForecast(tx, slug, week, now);
  }
  return approved;
}

/** A text as plan.md would hold it. */
export const asStored = (text: string): string => `${text.replace(/\r\n?/g, '\n').trim()}\n`;

/** Replaces plan.md, and returns the long-term goals that this drops. Dropping any needs confirmation. */
export function replaceStrategy(tx: Transaction, slug: string, text: string, confirmed?: boolean): string[] {
  const dropped = droppedGoals(readStrategy(tx, slug), text);
  const named = dropped.map((goal) => `"${goal}"`).join(', ');
  if (named) requireConfirmation({ confirmed }, `This drops from the goals of ${slug}: ${named}.`);
  writeStrategy(tx, slug, asStored(text));
  return dropped;
}
