import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { inQuotes, prose } from '../core/text/quote.ts';
import { plural } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import { weekAt } from '../core/time/time.ts';
import { messageFor } from '../notify/slack/blocks.ts';
import { type Action, actionsOf } from '../notify/slack/buttons.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { type Post, readPosts, savePost } from '../store/records/slack-threads.ts';
import type { Press } from './channel.ts';
import { type Chat, postDrafts, say } from './chat.ts';
import { accept, discard, revise, showResult, taskOf } from './decisions.ts';

/** Includes the run id, so that a button applies only to the calls that its message showed. */
function callsIn({ notification: { agent, taskId = '', runId = '' } }: Post): {
  id: string;
  agent?: string;
  runId: string;
} {
  return { id: taskId, agent, runId };
}

/** Each does its work through an operation, and says what it did. */
const ACTIONS: Record<Action, (chat: Chat, post: Post, press: Press) => Promise<string>> = {
  accept: (chat, post, { threadKey }) => accept(chat, post, threadKey),
  revise: (chat, post, { threadKey, words = '' }) => revise(chat, threadKey, taskOf(chat, post), words),
  discard,
  async approve({ aweek }, { notification: { agent = '', week }, revision }) {
    const { tasks } = await aweek.plan.approve({ agent, week, revision });
    return `Approved ${plural(tasks.length, 'task')} of ${agent} for ${week}.`;
  },
  async reject({ aweek }, { notification: { agent = '', week }, revision }) {
    const { tasks } = await aweek.plan.reject({ agent, week, revision, confirmed: true });
    return `Rejected ${plural(tasks.length, 'task')} of ${agent} for ${week}.`;
  },
  async allow({ aweek }, post) {
    const { task } = await aweek.tasks.allow({ ...callsIn(post), confirmed: true });
    return `Allowed once. ${task.agent} goes on with "${task.title}".`;
  },
  async always({ aweek }, post) {
    const { task, saved } = await aweek.tasks.allow({ ...callsIn(post), always: true, confirmed: true });
    return `Allowed from now on: ${saved}\n${task.agent} goes on with "${task.title}".`;
  },
  async deny({ aweek }, post) {
    const { task } = await aweek.tasks.deny(callsIn(post));
    return `Denied. ${task.agent} goes on with "${task.title}" without it.`;
  },
  async retry({ aweek }, { notification: { agent, taskId = '' } }) {
    const { task } = await aweek.tasks.retry({ id: taskId, agent });
    return `${task.agent} will try "${task.title}" again.`;
  },
  async 'top-up'({ aweek, project }, { notification: { agent = '', week } }) {
    if (week !== weekAt(Date.now(), readConfig(project).timeZone).key)
      throw new AweekError('ESTALE_BUTTON', `That was the budget of ${week}, and ${agent} has a new one.`, '');
    await aweek.manage.topUp({ agent, confirmed: true });
    return `Topped up: ${agent} can spend its weekly limit again.`;
  },
};

/** The message whose button was pressed, if that may still be used. */
function pressedPost(files: Files, { threadKey, messageId, action }: Press): Post {
  const post = readPosts(files, threadKey).find((each) => each.messageId === messageId);
  const isOfResult = ['accept', 'revise', 'discard'].includes(action);
  const hint = `Send \`${isOfResult ? `show${post ? '' : ' TASK-ID'}` : 'drafts'}\` to see what waits now.`;
  if (!post || !actionsOf(post).includes(action as Action))
    throw new AweekError('ESTALE_BUTTON', 'That button is too old to use.', hint);
  if (post.pressedAt)
    throw new AweekError('ESTALE_BUTTON', 'A button of that message was used already.', isOfResult ? hint : '');
  return post;
}

/** Marks the message's buttons as used before anything is done, so that no crash or second press repeats it. */
function claim({ project }: Chat, press: Press): Post {
  return project.transact((tx) => {
    const post = pressedPost(tx, press);
    savePost(tx, press.threadKey, { ...post, pressedAt: toIso(Date.now()) });
    return post;
  });
}

/** Takes a post's buttons away without a press, as when its result was dealt with in words. */
export async function retireButtons(chat: Chat, threadKey: string, post: Post, text: string): Promise<void> {
  const { messageId, lastPart, pressedAt } = post;
  if (pressedAt || !lastPart) return;
  chat.project.transact((tx) => savePost(tx, threadKey, { ...post, pressedAt: toIso(Date.now()) }));
  await chat.channel.retireButtons({ threadKey, messageId, shown: messageFor(lastPart) }, text);
}

/** The buttons stay until the owner says what to change, since they may change their mind. */
async function askWhatToChange(chat: Chat, press: Press): Promise<void> {
  const { agent, title } = taskOf(chat, pressedPost(chat.project, press));
  const question = `What should ${agent} change in ${inQuotes(title)}?`;
  if (await chat.channel.askWords(press, question)) return;
  const how = press.threadKey.startsWith('slack:D') ? 'Reply' : 'Mention me';
  await say(chat, press.threadKey, `${question} ${how} here with \`revise: \` and your words.`);
}

export async function handlePress(chat: Chat, press: Press): Promise<void> {
  if (press.action === 'revise' && !press.words) return askWhatToChange(chat, press);
  const { threadKey } = press;
  const post = claim(chat, press);
  const shown = press.shown ?? (post.lastPart === undefined ? undefined : messageFor(post.lastPart));
  const conclude = async (outcome: string): Promise<void> => {
    await chat.channel.retireButtons({ ...press, shown }, outcome);
    await say(chat, threadKey, outcome);
  };
  let outcome: string;
  try {
    outcome = await ACTIONS[press.action as Action](chat, post, press);
  } catch (error) {
    const code = codeOf(error);
    if (code !== 'ESTALE_CALL' && code !== 'ESTALE_REVISION' && code !== 'ESTALE_HEAD') {
      // The operation refused, so the button may be pressed again once the cause is fixed.
      if (error instanceof AweekError) chat.project.transact((tx) => savePost(tx, threadKey, post));
      throw error;
    }
    await conclude(prose(messageOf(error), code !== 'ESTALE_HEAD' && 'Nothing was done.'));
    if (code === 'ESTALE_REVISION') await postDrafts(chat, threadKey, post.notification);
    if (code === 'ESTALE_HEAD') await showResult(chat, threadKey, taskOf(chat, post).id);
    return;
  }
  await conclude(outcome);
}
