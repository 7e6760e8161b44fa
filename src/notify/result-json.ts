// What `notifyCommand` gets with a result, beyond the notification: enough to mail it without asking aweek again.
import { join } from 'node:path';
import type { Notification } from '../core/notification.ts';
import { printable } from '../core/text/text.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { findRun } from '../store/records/runs.ts';
import { loadMask } from '../store/secrets.ts';
import type { Delivery } from './channel.ts';
import { workOfNotification } from './work.ts';

const MAX_FILES = 100;
/** For the files' texts together, and again for the diff. */
const MAX_TEXT = MEBIBYTE;

interface ResultJson {
  summary: string;
  /** The text files one after another, or the summary if there are none. */
  text: string;
  files: { path: string; name: string; size: number; text?: string }[];
  routineId?: string;
  change?: { branch: string; head: string; size: string; warnings: string[]; diff?: string };
}

export async function resultJson(notification: Notification, delivery: Delivery): Promise<ResultJson> {
  const { project, env } = delivery;
  const mask = loadMask(project, env);
  const run = findRun(project, notification.runId ?? '', notification.agent);
  const work = await workOfNotification(notification, delivery);
  let room = MAX_TEXT;
  const files = (work?.files ?? []).slice(0, MAX_FILES).flatMap(({ path, name, size, read }) => {
    const content = read(room);
    // The command may attach any path that it is given.
    if ('fault' in content && content.fault !== 'too large') return [];
    const text = 'text' in content ? content.text : undefined;
    if (text !== undefined) room -= size;
    return { path: join(project.dir, path), name, size, text };
  });
  const summary = printable(mask(run?.summary ?? ''));
  const texts = files.flatMap(({ text }) => (text?.trim() ? printable(text).trimEnd() : []));
  const made = { summary, text: texts.join('\n\n') || summary, files, routineId: run?.routineId };
  if (!work?.task.change) return made;
  const { branch } = work.task.change;
  const { head, size } = work.diff ?? work.task.change;
  const diff = work.diff && work.diff.text.length <= MAX_TEXT ? work.diff.text : undefined;
  return { ...made, change: { branch, head, size, warnings: work.warnings, diff } };
}
