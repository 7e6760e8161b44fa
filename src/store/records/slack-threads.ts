// What aweek remembers of Slack: each thread's conversation, what it posted there, and which events it has handled.
import { type Static, Type } from '@sinclair/typebox';
import { Instant, RunnerName, SlackThread } from '../../core/fields.ts';
import { Notification } from '../../core/notification.ts';
import { DAY, toIso } from '../../core/time/instant.ts';
import type { Files, Transaction } from '../files.ts';
import { SLACK_FOLDER } from './slack-settings.ts';

const Thread = Type.Object({
  threadKey: SlackThread,
  conversationId: Type.String(),
  runner: RunnerName,
  lastUsedAt: Instant,
  /** The posts that the conversation has been shown, by message. */
  shown: Type.Optional(Type.Array(Type.String())),
  /** The conversation has been shown the words of someone who is not on the allowlist. */
  quotesOthers: Type.Optional(Type.Boolean()),
  /** The last few exchanges, shortened, for a new conversation if this one cannot go on. */
  recent: Type.Optional(Type.Array(Type.Object({ asked: Type.String(), reply: Type.String() }))),
});
export type Thread = Static<typeof Thread>;

/** A notification as it was posted. */
const Post = Type.Object({
  /** The message that ends it, and holds its buttons. */
  messageId: Type.String(),
  postedAt: Instant,
  notification: Notification,
  /** Of the draft that it showed. */
  revision: Type.Optional(Type.String()),
  /** The result that it showed: its state then, and the head of its change. */
  result: Type.Optional(Type.Object({ state: Type.String(), head: Type.Optional(Type.String()) })),
  /** The text above its buttons, which Slack needs again to take them away. */
  lastPart: Type.Optional(Type.String()),
  pressedAt: Type.Optional(Instant),
});
export type Post = Static<typeof Post>;

const Posts = Type.Object({ posts: Type.Array(Post) });
const Handled = Type.Record(Type.String(), Instant);

const THREADS = `${SLACK_FOLDER}/threads`;
const POSTS = `${SLACK_FOLDER}/posts`;
const HANDLED = `${SLACK_FOLDER}/handled.json`;

const safeKey = (threadKey: string): string => threadKey.replace(/[^A-Za-z0-9]/g, '_');

export function readThread(files: Files, threadKey: string): Thread | undefined {
  return files.readUnlessDamaged(`${THREADS}/${safeKey(threadKey)}.json`, Thread);
}

export function saveThread(tx: Transaction, thread: Thread): void {
  tx.write(`${THREADS}/${safeKey(thread.threadKey)}.json`, Thread, thread);
}

/** Oldest first. A damaged file throws, since taking it for empty would let the thread bypass permissions. */
export function readPosts(files: Files, threadKey: string): Post[] {
  return files.read(`${POSTS}/${safeKey(threadKey)}.json`, Posts)?.posts ?? [];
}

export function savePost(tx: Transaction, threadKey: string, post: Post): void {
  const earlier = readPosts(tx, threadKey);
  const at = earlier.findIndex(({ messageId }) => messageId === post.messageId);
  tx.write(`${POSTS}/${safeKey(threadKey)}.json`, Posts, {
    posts: at < 0 ? [...earlier, post] : earlier.with(at, post),
  });
}

const NEWEST_EVENTS = 200;

/** True the first time that an event is seen. Slack's last retry comes within minutes, so a day is kept. */
export function claimEvent(tx: Transaction, eventKey: string, now: number): boolean {
  const handled = tx.readUnlessDamaged(HANDLED, Handled) ?? {};
  if (Object.hasOwn(handled, eventKey)) return false;
  // The newest stay whatever their age, in case the clock is wrong.
  const recent = Object.entries(handled).filter(
    ([, at], index, all) => at > toIso(now - DAY) || index >= all.length - NEWEST_EVENTS,
  );
  tx.write(HANDLED, Handled, { ...Object.fromEntries(recent), [eventKey]: toIso(now) });
  return true;
}

/** Forgets threads that have been quiet since `cutoff`. A thread's posts are kept for as long as its conversation. */
export function pruneThreads(tx: Transaction, cutoff: string): void {
  for (const name of new Set([...tx.list(THREADS, '.json'), ...tx.list(POSTS, '.json')])) {
    const [thread, posts] = [`${THREADS}/${name}.json`, `${POSTS}/${name}.json`];
    const times = [
      tx.readUnlessDamaged(thread, Thread)?.lastUsedAt,
      tx.readUnlessDamaged(posts, Posts)?.posts.at(-1)?.postedAt,
    ];
    if (times.some((at) => at && at >= cutoff)) continue;
    tx.remove(thread);
    tx.remove(posts);
  }
}
