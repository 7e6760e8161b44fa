// The messages that aweek answers by itself, with no model: an answer to an agent, a word on a result, work for an
// agent, `stop` and `drafts`.

import { openQuestion, type Task } from '../core/task/task.ts';
import { inQuotes } from '../core/text/quote.ts';
import { deliverOutbox } from '../notify/deliver.ts';
import { agentSlugs, mapAgents } from '../store/records/agents.ts';
import { readPosts } from '../store/records/slack-threads.ts';
import { findTask, unfinishedTasks } from '../store/records/tasks.ts';
import { readBackground, withForwarded } from './background.ts';
import type { Message } from './channel.ts';
import { type Chat, describeDelay, postDrafts, say } from './chat.ts';
import { handleResultRequest } from './result-requests.ts';
import { isWord, readAddress } from './typed.ts';

/** The task whose latest question was put in this thread, and is still open. */
function taskAskingIn({ project }: Chat, threadKey: string): Task | undefined {
  const asking = readPosts(project, threadKey).flatMap(({ notification: { kind, taskId, agent, runId } }) => {
    const task = kind === 'question' && taskId ? findTask(project, taskId, agent) : undefined;
    return task?.status === 'blocked' && openQuestion(task) && task.runs.at(-1) === runId ? [task] : [];
  });
  return asking.at(-1);
}

/** Cancels the work that was asked for in this thread, or that has put a question in it. */
async function stopWork(chat: Chat, threadKey: string, asking: Task | undefined): Promise<void> {
  const { project, env, aweek } = chat;
  const open = mapAgents(project, ({ slug }) => unfinishedTasks(project, slug));
  const askedFor = open.results.flat().filter((task) => task.slackThread === threadKey);
  const tasks = new Map([...askedFor, ...(asking ? [asking] : [])].map((task) => [task.id, task]));
  if (tasks.size === 0) return say(chat, threadKey, 'I am not answering anything in this thread.');
  for (const { id, agent, title, slackThread } of tasks.values()) {
    await aweek.tasks.cancel({ id, agent, confirmed: true });
    if (slackThread !== threadKey) await say(chat, threadKey, `${inQuotes(title)} of ${agent} is cancelled.`);
  }
  await deliverOutbox(project, env, ['slack']);
}

/** False when the message is none of these, and so is for the assistant. */
export async function handleRequest(chat: Chat, message: Message): Promise<boolean> {
  const { threadKey, text } = message;
  const asking = taskAskingIn(chat, threadKey);
  const { to = '', words: prompt = '' } = readAddress(text) ?? {};
  if (isWord(text, 'stop')) await stopWork(chat, threadKey, asking);
  else if (asking && (text || message.forwarded.length > 0)) {
    await chat.aweek.tasks.answer({ id: asking.id, agent: asking.agent, answer: withForwarded(text, message) });
    await say(chat, threadKey, `${asking.agent} has your answer.${await describeDelay(chat, asking)}`);
  } else if (await handleResultRequest(chat, message)) return true;
  else if (prompt && agentSlugs(chat.project).includes(to)) {
    const context = (await readBackground(chat, message, 'all')).text || undefined;
    const work = { to, prompt, context, slackThread: threadKey };
    const { task } = await chat.aweek['delegate-task'].send(work);
    await say(
      chat,
      threadKey,
      `Queued for ${to} as ${task.id}. I will report back here.${await describeDelay(chat, task)}`,
    );
  } else if (isWord(text, 'drafts')) {
    if ((await postDrafts(chat, threadKey)) === 0) await say(chat, threadKey, 'No draft waits for approval.');
  } else return false;
  return true;
}
