import clsx from 'clsx';

import { type CSSProperties, createContext, type ReactNode, useContext, useRef, useState } from 'react';
import type { CalendarTask, CalendarWeek } from '../api-types.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { TimeZone } from '../time/clock.tsx';
import { localTime } from '../time/local.ts';
import { useHue } from '../ui/agent-mark.tsx';
import { useFocusOnMore } from '../ui/focus-on-more.ts';
import { holdOf } from '../ui/holds.ts';
import { Glyph, SOURCE_LOOKS, StatusIcon, taskLook } from '../ui/status.tsx';
import { mostTelling, timeOf } from './placement.ts';

const EDGES: Partial<Record<CalendarTask['status'], string>> = {
  'in-progress': 'border-(--solid) bg-(--tint-strong)',
  blocked: 'border-warn/70 bg-(--tint)',
  failed: 'border-bad bg-(--tint-strong)',
  skipped: 'border-transparent bg-muted',
};

/** Trouble has its own hue, since the agent's may be green. */
const TROUBLE_HUES: Partial<Record<CalendarTask['status'], number>> = { failed: 25, blocked: 80 };

export const Pipelines = createContext<CalendarWeek['pipelines']>([]);

/** What the card's time and icon would not tell, or would tell wrongly. */
function remarksOn(task: CalendarTask, pipelines: CalendarWeek['pipelines']): string[] {
  const isOwn = ({ id }: { id: string }): boolean => id === task.routineId;
  const stages = pipelines.find((each) => each.some(isOwn));
  return [
    holdOf(task),
    task.carried && `from week ${Number(task.week.slice(6))}`,
    stages && `stage ${stages.findIndex(isOwn) + 1} of ${stages.length}`,
  ].flatMap((remark) => remark ?? []);
}

export function TaskCard({ task, roomy }: { task: CalendarTask; roomy?: boolean }): ReactNode {
  const timeZone = useContext(TimeZone);
  const look = taskLook(task);
  const at = timeOf(task);
  const clock = at && localTime(at, timeZone).clock;
  const agentHue = useHue()(task.agent);
  const troubleHue = TROUBLE_HUES[task.status];
  const isDoubtful = Boolean(holdOf(task) || task.unconfirmed);
  // A small card leaves its status to the icon, unless that is trouble.
  const spellsOut = !roomy && (isDoubtful || troubleHue !== undefined);
  const details = remarksOn(task, useContext(Pipelines)).join(', ');
  const remarks = [spellsOut && look.label, details].filter(Boolean).join(': ');
  return (
    <TaskLink
      task={task}
      title={task.title}
      style={troubleHue ? ({ '--hue': troubleHue } as CSSProperties) : agentHue}
      className={clsx(
        'hued relative block min-w-0 overflow-hidden rounded-md border hover:border-(--solid)',
        roomy ? 'py-2 pr-3 pl-3.5' : 'py-1 pr-1.5 pl-2.5',
        task.draft
          ? 'border-(--solid) border-dashed bg-page'
          : [
              'before:absolute before:inset-y-0.75 before:left-0.5 before:w-0.75 before:rounded-full before:bg-(--solid)',
              EDGES[task.status] ?? (isDoubtful ? 'border-warn/70 bg-card' : 'border-transparent bg-(--tint)'),
            ],
      )}
    >
      <span
        className={clsx(
          'line-clamp-2 font-medium',
          roomy ? 'text-base' : 'mb-0.5 text-xs',
          task.status === 'skipped' && 'text-faint line-through',
        )}
      >
        {task.title}
      </span>{' '}
      <span className={clsx('flex items-center gap-1 text-(--deep)', roomy ? 'text-xs' : 'text-2xs')}>
        {clock && !roomy && <span className="tabular-nums">{clock}</span>}{' '}
        <span className="truncate">{task.agent}</span>{' '}
        {task.source !== 'plan' && <StatusIcon look={SOURCE_LOOKS[task.source]} size={10} />}{' '}
        {!spellsOut && <span className={roomy ? 'ml-auto text-soft' : 'sr-only'}>{look.label}</span>}
        <Glyph look={look} size={12} className={clsx(!roomy && 'ml-auto')} />
      </span>
      {remarks && ' '}
      {remarks && (
        <span className={clsx('block text-soft first-letter:uppercase', roomy ? 'text-xs' : 'text-2xs')}>
          {remarks}
        </span>
      )}
    </TaskLink>
  );
}

/** Cards at full width, never side by side. Past `room` of them, the rest fold into a button. */
export function TaskStack({ tasks, room, roomy }: { tasks: CalendarTask[]; room: number; roomy?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const telling = mostTelling(tasks, room);
  const shown = open ? tasks : telling;
  const button = useRef<HTMLButtonElement>(null);
  const focusOn = useFocusOnMore(() => button.current?.parentElement?.querySelectorAll('a'), open);
  function toggle(): void {
    if (!open) focusOn(tasks.findIndex((task) => !telling.includes(task)));
    setOpen(!open);
  }
  return (
    <>
      {shown.map((task) => (
        <TaskCard key={task.id} task={task} roomy={roomy} />
      ))}
      {tasks.length > telling.length && (
        <button
          ref={button}
          type="button"
          aria-expanded={open}
          onClick={toggle}
          className="relative min-h-6 rounded-md px-2.5 text-left font-medium text-faint text-xs hover:bg-muted hover:text-ink"
        >
          {open ? 'Show fewer' : `${tasks.length - telling.length} more`}
        </button>
      )}
    </>
  );
}
