import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { plural } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import { weekAt } from '../core/time/time.ts';
import { type Action, actionsOf } from '../notify/slack/buttons.ts';
import { readConfig } from '../store/config.ts';
import { type Post, readPosts, savePost } from '../store/records/slack-threads.ts';
import type { Press } from './channel.ts';
import { type Chat, postDrafts, say } from './chat.ts';

/** The run names the calls that the message showed, so that its buttons decide on no later ones. */
function callsIn({ notification: { agent, taskId = '', runId = '' } }: Post): {
  id: string;
  agent?: string;
  runId: string;
} {
  return { id: taskId, agent, runId };
}

/** Each does its work through an operation, and says what it did. */
const ACTIONS: Record<Action, (chat: Chat, post: Post) => Promise<string>> = {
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

/** Marks the message's buttons as used before anything is done, so that no crash or second press repeats it. */
function claim({ project }: Chat, { threadKey, messageId, action }: Press): Post {
  return project.transact((tx) => {
    const post = readPosts(tx, threadKey).find((each) => each.messageId === messageId);
    if (!post || !actionsOf(post).includes(action as Action))
      throw new AweekError('ESTALE_BUTTON', 'That button is too old to use.', 'Send `drafts` to see what waits now.');
    if (post.pressedAt) throw new AweekError('ESTALE_BUTTON', 'A button of that message was used already.', '');
    savePost(tx, threadKey, { ...post, pressedAt: toIso(Date.now()) });
    return post;
  });
}

export async function handlePress(chat: Chat, press: Press): Promise<void> {
  const post = claim(chat, press);
  const conclude = async (outcome: string): Promise<void> => {
    await chat.channel.retireButtons(press, outcome);
    await say(chat, press.threadKey, outcome);
  };
  let outcome: string;
  try {
    outcome = await ACTIONS[press.action as Action](chat, post);
  } catch (error) {
    if (codeOf(error) === 'ESTALE_CALL') return conclude(`${messageOf(error)} Nothing was done.`);
    if (codeOf(error) !== 'ESTALE_REVISION') {
      // The operation refused, so the button may be pressed again once the cause is fixed.
      if (error instanceof AweekError) chat.project.transact((tx) => savePost(tx, press.threadKey, post));
      throw error;
    }
    await conclude(`${messageOf(error)} Nothing was done.`);
    await postDrafts(chat, press.threadKey, post.notification);
    return;
  }
  await conclude(outcome);
}
