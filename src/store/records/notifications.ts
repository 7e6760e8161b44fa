// One file per notification, named by its key, so that a repeat finds itself there and a damaged one hides no other.
import { type Static, Type } from '@sinclair/typebox';
import { ReadError } from '../../core/errors.ts';
import { Count, Instant, SlackThread } from '../../core/fields.ts';
import { type Notice, Notification } from '../../core/notification.ts';
import { toIso } from '../../core/time/instant.ts';
import { digest } from '../../files/ids.ts';
import type { Files, Transaction } from '../files.ts';

const Failure = Type.Object({ count: Count, notBefore: Type.Optional(Instant), message: Type.String() });
export type Failure = Static<typeof Failure>;

const SlackProgress = Type.Object({
  threadKey: SlackThread,
  /** Until its last message is posted: a digest of the text, and how many parts of that are. */
  partly: Type.Optional(Type.Object({ text: Type.String(), parts: Count })),
  /** The head of the change that the messages showed. */
  head: Type.Optional(Type.String()),
  uploaded: Type.Optional(Type.Array(Type.String())),
});
export type SlackProgress = Static<typeof SlackProgress>;

/** A notification on its way out. It leaves the outbox when every channel has taken it. */
export const OutboxEntry = Type.Object({
  notification: Notification,
  /** The channels that are to get it. Absent, its kind decides. */
  channels: Type.Optional(Type.Array(Type.String())),
  deliveredTo: Type.Array(Type.String()),
  /** By channel. An entry without it has one count and one wait, which belong to the channel that failed last. */
  failed: Type.Optional(Type.Record(Type.String(), Failure)),
  failures: Count,
  notBefore: Type.Optional(Instant),
  lastFailure: Type.Optional(Type.Object({ channel: Type.String(), message: Type.String() })),
  slack: Type.Optional(SlackProgress),
});
export type OutboxEntry = Static<typeof OutboxEntry>;

const storedPath = (id: string): string => `notifications/${id}.json`;
const outboxPath = (id: string): string => `outbox/${id}.json`;

export function toNotification({ key, ...notice }: Notice, now: number): Notification {
  return { id: `note-${digest(key)}`, ...notice, createdAt: toIso(now) };
}

/** One that cannot be read just now is there all the same, and must not be sent twice. */
function isStored(files: Files, id: string): boolean {
  try {
    return files.read(storedPath(id), Notification) !== undefined;
  } catch (error) {
    return error instanceof ReadError;
  }
}

/** Stores the notification and queues its delivery, unless one with its key is stored already. */
export function notify(tx: Transaction, notice: Notice, now: number): void {
  const notification = toNotification(notice, now);
  if (isStored(tx, notification.id)) return;
  saveNotification(tx, notification);
  saveOutboxEntry(tx, { notification, deliveredTo: [], failures: 0 });
}

export function saveNotification(tx: Transaction, notification: Notification): void {
  tx.write(storedPath(notification.id), Notification, notification);
}

export function removeNotification(tx: Transaction, id: string): void {
  tx.remove(storedPath(id));
}

/** Newest first. */
export function readNotifications(files: Files): Notification[] {
  const stored = files
    .list('notifications', '.json')
    .flatMap((id) => files.readCached(storedPath(id), Notification) ?? []);
  return stored.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
}

/** Oldest first. */
export function readOutbox(files: Files): OutboxEntry[] {
  const entries = files.list('outbox', '.json').flatMap((id) => files.readCached(outboxPath(id), OutboxEntry) ?? []);
  return entries.sort((a, b) => (a.notification.createdAt < b.notification.createdAt ? -1 : 1));
}

export function findOutboxEntry(files: Files, id: string): OutboxEntry | undefined {
  return files.readUnlessDamaged(outboxPath(id), OutboxEntry);
}

export function saveOutboxEntry(tx: Transaction, entry: OutboxEntry): void {
  tx.write(outboxPath(entry.notification.id), OutboxEntry, entry);
}

export function removeOutboxEntry(tx: Transaction, id: string): void {
  tx.remove(outboxPath(id));
}
