import type { Notice } from '../core/notification.ts';
import type { Task } from '../core/task/task.ts';
import { prose } from '../core/text/quote.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { deliverOutbox } from '../notify/deliver.ts';
import { queueForSlack } from '../notify/results.ts';
import type { Operations } from '../skills/registry.ts';
import type { Project } from '../store/project.ts';
import { loadMask } from '../store/secrets.ts';
import type { ChatChannel } from './channel.ts';

/** What every handler of a message or a press works with. */
export interface Chat {
  project: Project;
  env: Environment;
  aweek: Operations;
  channel: ChatChannel;
}

function queue({ project }: Chat, slackThread: string, notice: Omit<Notice, 'key'>): void {
  project.transact((tx) => queueForSlack(tx, { ...notice, key: randomSuffix(), slackThread }, Date.now()));
}

/** Hands what the channel could not deliver to the outbox, which keeps trying. */
export function sayLater(chat: Chat, threadKey: string, text: string): void {
  if (text.trim()) queue(chat, threadKey, { kind: 'result', title: 'This could not be posted earlier:', body: text });
}

export async function say(chat: Chat, threadKey: string, text: string): Promise<void> {
  sayLater(chat, threadKey, await chat.channel.say(threadKey, loadMask(chat.project, chat.env)(text)));
}

/** Posts them as the outbox does any notification, with their buttons. */
export async function postNotices(chat: Chat, threadKey: string, notices: Omit<Notice, 'key'>[]): Promise<void> {
  for (const notice of notices) queue(chat, threadKey, notice);
  await deliverOutbox(chat.project, chat.env, ['slack']);
}

/** Posts the drafts, as they are now, each with its buttons. Returns how many there are. */
export async function postDrafts(
  chat: Chat,
  threadKey: string,
  only?: { agent?: string; week?: string },
): Promise<number> {
  const drafts = (await chat.aweek.inbox.list()).items.filter(
    ({ kind, agent, week }) => kind === 'draft' && (!only || (only.agent === agent && only.week === week)),
  );
  await postNotices(
    chat,
    threadKey,
    drafts.map(({ agent, week, title, mend }) => ({
      kind: 'draft',
      agent,
      week,
      title: `${agent} has a draft of ${title}`,
      body: '',
      mend,
    })),
  );
  return drafts.length;
}

/** What keeps the task from starting, if the owner has to act on it. */
export async function describeDelay({ aweek }: Chat, { id, agent }: Pick<Task, 'id' | 'agent'>): Promise<string> {
  const { task, why } = await aweek.tasks.show({ id, agent });
  return task.status === 'pending' && why.mend ? `\n${prose(why.reason, `At a terminal: ${why.mend}`)}` : '';
}
