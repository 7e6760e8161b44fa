// How much of a notification Slack has taken, kept in its outbox entry so that the next try repeats none of it.
import type { Files, Transaction } from '../../store/files.ts';
import { findOutboxEntry, type SlackProgress, saveOutboxEntry } from '../../store/records/notifications.ts';

export function readProgress(files: Files, id: string): SlackProgress | undefined {
  return findOutboxEntry(files, id)?.slack;
}

export function saveProgress(tx: Transaction, id: string, slack: SlackProgress): void {
  const entry = findOutboxEntry(tx, id);
  if (entry) saveOutboxEntry(tx, { ...entry, slack });
}
