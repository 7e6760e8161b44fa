import { CirclePause, GitPullRequestArrow, Lock, MessageCircleQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { quoted } from '../../core/text/quote.ts';
import type { InboxItem } from '../api-types.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { TaskReason } from '../task/reason.tsx';
import { BlockedHosts, Choices } from '../task/why.tsx';
import { When } from '../time/clock.tsx';
import { Clamp } from '../ui/clamp.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Nothing } from '../ui/states.tsx';
import { Glyph, LOOKS, type Look } from '../ui/status.tsx';

export const KINDS: Record<InboxItem['kind'], Look & { noun: string }> = {
  approval: { label: 'needs your approval', noun: 'approval', icon: Lock, tone: 'warn' },
  question: { label: 'asks', noun: 'question', icon: MessageCircleQuestion, tone: 'warn' },
  permission: { label: 'was refused', noun: 'refusal', icon: Lock, tone: 'warn' },
  blocked: { ...LOOKS.blocked, label: 'is blocked', noun: 'blocked task' },
  stopped: { label: 'has stopped', noun: 'stopped agent', icon: CirclePause, tone: 'warn' },
  routine: { label: 'has a paused routine', noun: 'paused routine', icon: CirclePause, tone: 'warn' },
  change: { label: 'has a change', noun: 'change', icon: GitPullRequestArrow, tone: 'accent' },
  draft: { ...LOOKS.draft, label: 'has a draft', noun: 'draft', tone: 'accent' },
  failed: { ...LOOKS.failed, label: 'failed', noun: 'failure' },
  unconfirmed: { ...LOOKS.unconfirmed, label: 'ended unconfirmed', noun: 'unconfirmed result' },
  refused: { label: 'finished despite a refusal', noun: 'result with a refusal', icon: Lock, tone: 'plain' },
};

const RESULTS: InboxItem['kind'][] = ['change', 'unconfirmed', 'refused'];

/** Whether it is a result or a call that the owner is to say yes or no to. */
export const isDecision = ({ kind }: InboxItem): boolean => kind === 'approval' || RESULTS.includes(kind);

export function NeedsYou({ items, room = 3 }: { items: InboxItem[]; room?: number }): ReactNode {
  if (items.length === 0) return <Nothing>Nothing waits for you.</Nothing>;
  return (
    <FoldedList room={room}>
      {items.map((item) => (
        <Item key={`${item.kind} ${item.agent} ${item.taskId ?? item.routineId ?? item.week}`} item={item} />
      ))}
    </FoldedList>
  );
}

function Title({ kind, agent, title, taskId, week, waiting }: InboxItem): ReactNode {
  const link = { className: 'covers truncate font-medium', children: title };
  if (taskId)
    return RESULTS.includes(kind) ? (
      <Link to={`/results/${taskId}`} {...link} />
    ) : (
      <TaskLink task={{ id: taskId, agent }} {...link} />
    );
  return <Link to={waiting ? '/usage' : `/agents/${agent}/${week ? `calendar?week=${week}` : 'profile'}`} {...link} />;
}

function Item({ item }: { item: InboxItem }): ReactNode {
  const { kind, agent, detail, cause, at, waiting, grants = [], blockedHosts, approval, mend } = item;
  return (
    <li className="row items-start py-3">
      <Glyph look={KINDS[kind]} size={16} className="mt-0.5" />
      <div className="flex min-w-0 flex-1 flex-col gap-1.5 text-soft">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3 text-ink">
          <Title {...item} />
          <span className="truncate text-faint text-xs">
            {waiting ? 'The team' : agent} {KINDS[kind].label}
            {at && (
              <>
                {' · '}
                <When at={at} />
              </>
            )}
          </span>
        </div>
        <Clamp>
          <TaskReason cause={cause}>{kind === 'question' || kind === 'draft' ? quoted(detail) : detail}</TaskReason>
        </Clamp>
        <BlockedHosts hosts={blockedHosts} />
        <Choices approval={approval} commands={[...grants, mend]} />
      </div>
    </li>
  );
}
