import { Type } from '@sinclair/typebox';
import { Described, Priority, Prompt, Title } from '../../core/fields.ts';
import { newTask, type Task, Work } from '../../core/task/task.ts';
import { titleFrom } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import { weekAt } from '../../core/time/time.ts';
import { newTaskId } from '../../files/ids.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { saveIfRoom } from '../../store/records/week-room.ts';
import { checkReviewer } from '../manage/reviewer.ts';
import { checkOwnModel } from '../plan/own-model.ts';

/** What an agent may say of work that it delegates. */
export const delegationFields = {
  prompt: Prompt,
  title: Type.Optional(Title),
  priority: Type.Optional(Priority),
  context: Type.Optional(Described(Prompt, 'Background that the recipient needs')),
};

/** Only the owner chooses a model. */
export const inboxFields = { ...delegationFields, model: Work.properties.model };

/** Inbox work needs no approval. It is filed under the week in which it was sent, and keeps until it has run. */
export function putInQueue(
  tx: Transaction,
  fields: Pick<Task, 'agent' | 'prompt' | 'author'> & Partial<Task>,
  now: number,
): Task {
  readAgent(tx, fields.agent);
  checkReviewer(tx, fields.agent, fields.reviewer);
  checkOwnModel(tx, fields.agent, fields.model);
  const task = newTask({
    id: newTaskId(),
    source: 'inbox',
    week: weekAt(now, readConfig(tx).timeZone).key,
    ...fields,
    title: fields.title ?? titleFrom(fields.prompt),
    createdAt: toIso(now),
    approvedAt: toIso(now),
  });
  saveIfRoom(tx, [task]);
  return task;
}
