import { plural } from '../../core/text/text.ts';
import type { InboxItem } from '../../skills/inbox/operations.ts';
import type { Session } from '../session.ts';
import { dim, type Lines } from '../terminal.ts';
import { explanation, heading, issueLines, nearTime, nextStep, paragraph } from '../views/prose.ts';

const HEADLINES: Record<InboxItem['kind'], string> = {
  question: 'asks',
  permission: 'was refused',
  blocked: 'is blocked',
  stopped: 'has stopped',
  draft: 'has a draft',
  failed: 'failed',
  unconfirmed: 'ended unconfirmed',
  refused: 'finished despite a refusal',
};

const spaced = (blocks: Lines[]): Lines => blocks.map((block, at) => [at > 0 && '', block]);

function itemLines({ kind, agent, title, detail, grants = [], mend }: InboxItem): Lines {
  return [
    heading(`${agent} ${HEADLINES[kind]}: ${title}`),
    paragraph(detail, '  '),
    [...grants, mend].map((command) => nextStep(command, '  ')),
  ];
}

export async function inbox(cli: Session): Promise<void> {
  cli.show(await cli.aweek.inbox.list(), ({ items, issues }) => [
    items.length > 0 ? spaced(items.map(itemLines)) : 'Nothing waits for you.',
    issueLines(issues),
  ]);
}

export async function notifications(
  cli: Session,
  options: { all?: boolean; agent?: string; read?: boolean },
): Promise<void> {
  const result = await cli.aweek.notifications.list({ agent: options.agent, unread: !options.all });
  const unread = result.notifications.filter(({ readAt }) => !readAt).map(({ id }) => id);
  if (options.read) await cli.aweek.notifications.markRead({ ids: unread });
  cli.show(result, ({ notifications: shown, timeZone }) => {
    if (shown.length === 0) return options.all ? 'No notifications.' : 'No unread notifications.';
    const blocks = shown
      .toReversed()
      .map(({ title, body, mend, createdAt, readAt }) => [
        heading(`${readAt ? '' : '● '}${title}`, nearTime(createdAt, timeZone)),
        explanation({ reason: body, mend }, '  '),
      ]);
    const footer = options.read
      ? `Marked ${plural(unread.length, 'notification')} as read.`
      : 'Add --read to mark them as read.';
    return [spaced(blocks), unread.length > 0 && ['', dim(footer)]];
  });
}
