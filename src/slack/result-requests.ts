// The messages that are about a task's result: `show`, `revise: …`, `accept` and `discard`.
import { resultStateOf } from '../core/result/state.ts';
import { actionsOf } from '../notify/slack/buttons.ts';
import { type Post, readPosts } from '../store/records/slack-threads.ts';
import { findTask, readTask } from '../store/records/tasks.ts';
import { withForwarded } from './background.ts';
import { handlePress, retireButtons } from './buttons.ts';
import type { Message } from './channel.ts';
import { type Chat, say } from './chat.ts';
import { revise, showResult } from './decisions.ts';
import { readAddress, readResultCommand } from './typed.ts';

/** The posts in which a run's result or failure was shown, oldest first. */
function outcomesIn({ project }: Chat, threadKey: string): Post[] {
  return readPosts(project, threadKey).filter(
    ({ notification: { kind, runId } }) => runId && (kind === 'result' || kind === 'failed'),
  );
}

async function sendBack(chat: Chat, message: Message, id: string, words: string): Promise<void> {
  const { threadKey } = message;
  const text = withForwarded(words, message);
  if (!text) return say(chat, threadKey, 'Say what should change, as in `revise: shorter`.');
  const outcome = await revise(chat, threadKey, readTask(chat.project, id), text);
  const post = outcomesIn(chat, threadKey).findLast(({ notification }) => notification.taskId === id);
  if (post) await retireButtons(chat, threadKey, post, 'Sent back to be revised.');
  await say(chat, threadKey, outcome);
}

/** The agent's latest result in this thread, unless the owner has accepted or discarded it. */
function openResultOf(chat: Chat, threadKey: string, agent: string): string | undefined {
  const id = outcomesIn(chat, threadKey).findLast(({ notification }) => notification.agent === agent)?.notification
    .taskId;
  const task = id ? findTask(chat.project, id, agent) : undefined;
  return task && ['ready', 'in-review', 'revising'].includes(resultStateOf(task)) ? id : undefined;
}

/** False when the message is about no result. One that names no task is about the latest in its thread. */
export async function handleResultRequest(chat: Chat, message: Message): Promise<boolean> {
  const { threadKey, text, user } = message;
  const address = readAddress(text);
  const own = address && openResultOf(chat, threadKey, address.to);
  if (own) {
    await sendBack(chat, message, own, address.words);
    return true;
  }
  const command = readResultCommand(text);
  if (!command) return false;
  const { verb, words } = command;
  const post = outcomesIn(chat, threadKey).findLast(
    ({ notification }) => !command.id || notification.taskId === command.id,
  );
  const id = command.id ?? post?.notification.taskId;
  if (!id) return false;
  if (verb === 'revise') await sendBack(chat, message, id, words);
  else if (verb !== 'show' && post && !post.pressedAt && actionsOf(post).includes(verb))
    await handlePress(chat, { type: 'press', threadKey, messageId: post.messageId, user, action: verb });
  else {
    // Nothing is decided on a version that this thread has not shown.
    if (verb !== 'show') await say(chat, threadKey, 'Nothing was done. Here is how it stands now.');
    await showResult(chat, threadKey, id);
  }
  return true;
}
