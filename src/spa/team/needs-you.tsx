import { CirclePause, GitPullRequestArrow, Lock, MessageCircleQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { quoted } from '../../core/text/quote.ts';
import type { InboxItem } from '../api-types.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { Command, Reason, Sentence } from '../ui/command.tsx';
import { FoldedList, Nothing } from '../ui/folded-list.tsx';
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

export function NeedsYou({ items }: { items: InboxItem[] }): ReactNode {
  if (items.length === 0) return <Nothing>Nothing waits for you.</Nothing>;
  return (
    <FoldedList room={3}>
      {items.map((item) => (
        <Item key={`${item.agent} ${item.taskId ?? item.week}`} item={item} />
      ))}
    </FoldedList>
  );
}

function Item({
  item: { kind, agent, title, detail, taskId, week, grants = [], approval, mend },
}: {
  item: InboxItem;
}): ReactNode {
  const link = { className: 'covers truncate font-medium', children: title };
  return (
    <li className="row items-start py-3">
      <Glyph look={KINDS[kind]} size={16} className="mt-0.5" />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          {taskId ? (
            <TaskLink task={{ id: taskId, agent }} {...link} />
          ) : (
            <Link to={`/agents/${agent}/${week ? `calendar?week=${week}` : 'profile'}`} {...link} />
          )}
          <span className="truncate text-faint text-xs">
            {agent} {KINDS[kind].label}
          </span>
        </div>
        <p className="line-clamp-2 text-soft">
          <Sentence>{kind === 'question' || kind === 'draft' ? quoted(detail) : detail}</Sentence>
        </p>
        {approval && (
          <div className="relative mt-2 flex max-h-48 flex-col gap-1 overflow-y-auto">
            <Reason>{approval.text}</Reason>
          </div>
        )}
        <div className="mt-2 flex flex-wrap gap-1.5">
          {[...new Set([...(approval?.commands ?? []), ...grants, mend])].map((command) => (
            <Command key={command}>{command}</Command>
          ))}
        </div>
      </div>
    </li>
  );
}
