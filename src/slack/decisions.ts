// Showing, revising, accepting and discarding a task's result, from a thread.
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { resultStateOf } from '../core/result/state.ts';
import { fixFor, type Task } from '../core/task/task.ts';
import { inQuotes, prose } from '../core/text/quote.ts';
import { resultNotice } from '../notify/results.ts';
import { lastRunOf } from '../store/records/runs.ts';
import type { Post } from '../store/records/slack-threads.ts';
import { readTask, saveTasks } from '../store/records/tasks.ts';
import { type Chat, describeDelay, postNotices, say } from './chat.ts';

export function taskOf({ project }: Chat, { notification: { taskId = '', agent } }: Post): Task {
  return readTask(project, taskId, agent);
}

/** Posts the task's result as it is now, with its work and buttons, or else says where the task stands. */
export async function showResult(chat: Chat, threadKey: string, id: string): Promise<void> {
  const task = readTask(chat.project, id);
  const [{ agent }, state] = [task, resultStateOf(task)];
  const run = lastRunOf(chat.project, task);
  if (run && task.status === 'completed') return postNotices(chat, threadKey, [resultNotice(task, run)]);
  if (run && task.status === 'failed' && state !== 'discarded') {
    const text = { title: `${agent} failed at "${task.title}"`, body: task.reason ?? '', mend: fixFor(task) };
    return postNotices(chat, threadKey, [{ kind: 'failed', ...text, agent, taskId: id, runId: run.id }]);
  }
  const standing = { revising: 'being revised', discarded: 'discarded' }[state as string];
  const words = `${inQuotes(task.title)} of ${agent} is ${standing ?? `${task.status}, and has no result`}.`;
  await say(chat, threadKey, prose(words, task.reason));
}

/** The task becomes this thread's, so that its next version comes here and `stop` reaches it. */
export async function revise(chat: Chat, threadKey: string, task: Task, text: string): Promise<string> {
  const { id, agent, title } = task;
  const reportTo = (slackThread: string | undefined): Promise<void> =>
    chat.project.transactWhenFree((tx) => saveTasks(tx, [{ ...readTask(tx, id, agent), slackThread }]));
  await reportTo(threadKey);
  try {
    await chat.aweek.results.revise({ id, agent, text });
  } catch (error) {
    await reportTo(task.slackThread);
    throw error;
  }
  return `${agent} will revise ${inQuotes(title)}. I will post the new version here.${await describeDelay(chat, task)}`;
}

/** A button decides only on the version that its message showed. */
function shownTask(chat: Chat, post: Post): Task {
  const task = taskOf(chat, post);
  if (task.runs.at(-1) === post.notification.runId) return task;
  throw new AweekError(
    'ESTALE_HEAD',
    `${inQuotes(task.title)} has run again since that message. Nothing was changed.`,
    '',
  );
}

/** By the code of a refusal, what to ask of the agent. The operation's own hint is a command for a terminal. */
const REVISIONS: Record<string, string> = { ECONFLICT: 'resolve the conflict', ECHECK_FAILED: 'make the check pass' };

export async function accept(chat: Chat, post: Post, threadKey: string): Promise<string> {
  const { id, agent, title, change, verify } = shownTask(chat, post);
  if (change && verify?.command)
    await say(chat, threadKey, 'Merging. If the base has moved, the check runs again first, which can take a while.');
  try {
    const request = { id, agent, head: post.result?.head, mustBeSeen: true, confirmed: true };
    const { merged, notes } = await chat.aweek.results.accept(request);
    return prose(`Accepted ${inQuotes(title)}.`, merged && `It is merged into ${merged.base}.`, ...notes);
  } catch (error) {
    const code = codeOf(error) ?? '';
    const words = REVISIONS[code];
    throw words ? new AweekError(code, messageOf(error), `To give it to ${agent}, reply \`revise: ${words}\`.`) : error;
  }
}

export async function discard(chat: Chat, post: Post): Promise<string> {
  const { id, agent, title, status } = shownTask(chat, post);
  // A task that waits for an answer has not ended, and only one that has can be discarded.
  if (post.notification.kind === 'question' && status === 'blocked')
    await chat.aweek.tasks.cancel({ id, agent, confirmed: true });
  const { notes } = await chat.aweek.results.discard({ id, agent, confirmed: true });
  return prose(
    `Discarded ${inQuotes(title)}.`,
    ...notes,
    `To bring it back, at a terminal: aweek discard ${id} --undo`,
  );
}
