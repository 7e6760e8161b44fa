// How each piece of a task's work reaches Slack: short text in the message, the rest as files, all within bounds.
import { asName, quoted } from '../../core/text/quote.ts';
import { clip, plural } from '../../core/text/text.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import type { Work } from '../work.ts';

const INLINE_BYTES = 3000;
const INLINE_BYTES_IN_ALL = 6000;
const MAX_FILES = 10;
const MAX_UPLOAD = 10 * MEBIBYTE;
const MAX_UPLOADS_IN_ALL = 25 * MEBIBYTE;

export interface Upload {
  /** The same from one try to the next. */
  key: string;
  name: string;
  bytes: Buffer;
  isDiff?: boolean;
}

export interface Attachments {
  /** Paragraphs for the message. */
  inline: string[];
  uploads: Upload[];
}

export function attachmentsOf({ task, files, diff, diffFault }: Work): Attachments {
  const inline: string[] = [];
  const uploads: Upload[] = [];
  const unsent: string[] = [];
  let [inlineRoom, uploadRoom] = [INLINE_BYTES_IN_ALL, MAX_UPLOADS_IN_ALL];

  const patch = Buffer.from(diff?.text ? `${diff.text.trimEnd()}\n` : '');
  if (diffFault) unsent.push(`the diff (${clip(asName(diffFault), 200)})`);
  if (diff?.truncated) unsent.push('the middle of the diff (too large)');
  if (patch.length > 0) uploads.push({ key: 'diff', name: `${task.id}.diff`, bytes: patch, isDiff: true });

  for (const file of files.slice(0, MAX_FILES)) {
    const name = asName(file.name);
    const content = file.read(Math.min(MAX_UPLOAD, uploadRoom));
    if ('fault' in content) unsent.push(`${name} (${content.fault})`);
    else if (content.bytes.length === 0) inline.push(`${name} is empty.`);
    else if (content.text !== undefined && content.bytes.length <= Math.min(INLINE_BYTES, inlineRoom)) {
      inlineRoom -= content.bytes.length;
      inline.push(`${name}:\n${quoted(content.text)}`);
    } else {
      uploadRoom -= content.bytes.length;
      uploads.push({ key: `file:${file.path}`, name, bytes: content.bytes });
    }
  }
  if (files.length > MAX_FILES) unsent.push(plural(files.length - MAX_FILES, 'more file'));
  if (unsent.length > 0) inline.push(`Not sent: ${unsent.join(', ')}. At a terminal: aweek show ${task.id}`);
  return { inline, uploads };
}
