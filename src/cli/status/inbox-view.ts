import { plural } from '../../core/text/text.ts';
import type { InboxItem } from '../../skills/inbox/operations.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { dim, type Lines } from '../terminal.ts';
import { shortened } from '../views/long-quotations.ts';
import { explanation, heading, issueLines, nearTime, paragraph, quotation } from '../views/prose.ts';
import { choiceLines } from '../views/tasks.ts';

const HEADLINES: Record<InboxItem['kind'], string> = {
  approval: 'needs your approval',
  question: 'asks',
  permission: 'was refused',
  blocked: 'is blocked',
  stopped: 'has stopped',
  routine: 'has a paused routine',
  change: 'has a change',
  draft: 'has a draft',
  failed: 'failed',
  unconfirmed: 'ended unconfirmed',
  refused: 'finished despite a refusal',
};

const spaced = (blocks: Lines[]): Lines => blocks.map((block, at) => [at > 0 && '', block]);

export function itemLines(item: InboxItem, timeZone: string): Lines {
  const { kind, agent, title, detail, routineId, at, waiting, grants = [], mend } = item;
  // A routine's occurrences have one title, so their time tells them apart.
  return [
    heading(`${waiting ? 'The team' : agent} ${HEADLINES[kind]}: ${title}`, routineId && at && nearTime(at, timeZone)),
    (kind === 'question' || kind === 'draft' ? quotation : paragraph)(
      kind === 'failed' ? shortened(detail, item.taskId) : detail,
      '  ',
    ),
    choiceLines(item, [...grants, mend, kind === 'failed' ? `aweek discard ${item.taskId}` : undefined], '  '),
    kind === 'routine' && dim(`  To leave it paused and clear this: aweek routines pause ${routineId}`),
  ];
}

export function inboxLines({ items, issues, timeZone }: ResultOf<'inbox', 'list'>): Lines {
  return [
    items.length > 0 ? spaced(items.map((item) => itemLines(item, timeZone))) : 'Nothing waits for you.',
    issueLines(issues),
  ];
}

export function notificationLines(
  { notifications, timeZone }: ResultOf<'notifications', 'list'>,
  unread: number,
  markedRead = false,
): Lines {
  const blocks = notifications
    .toReversed()
    .map(({ kind, title, body, mend, taskId, createdAt, readAt }) => [
      heading(`${readAt ? '' : '● '}${title}`, nearTime(createdAt, timeZone)),
      explanation({ reason: kind === 'failed' ? shortened(body, taskId) : body, mend }, '  '),
    ]);
  const footer = markedRead ? `Marked ${plural(unread, 'notification')} as read.` : 'Add --read to mark them as read.';
  return [spaced(blocks), unread > 0 && ['', dim(footer)]];
}
