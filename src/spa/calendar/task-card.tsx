import clsx from 'clsx';

import { type ReactNode, useContext, useState } from 'react';
import type { TaskView } from '../api-types.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { TimeZone } from '../time/clock.tsx';
import { localTime } from '../time/local.ts';
import { useHue } from '../ui/agent-mark.tsx';
import { Glyph, SOURCE_LOOKS, StatusIcon, taskLook } from '../ui/status.tsx';
import { mostTelling } from './placement.ts';

const EDGES: Partial<Record<TaskView['status'], string>> = {
  'in-progress': 'border-(--solid) bg-(--tint-strong)',
  blocked: 'border-warn/70 bg-(--tint)',
  failed: 'border-bad/70 bg-(--tint)',
  skipped: 'border-transparent bg-muted',
};

export function TaskCard({ task, roomy }: { task: TaskView; roomy?: boolean }): ReactNode {
  const timeZone = useContext(TimeZone);
  const look = taskLook(task);
  const clock = task.runAt && localTime(task.runAt, timeZone).clock;
  return (
    <TaskLink
      task={task}
      title={task.title}
      style={useHue()(task.agent)}
      className={clsx(
        'hued relative block min-w-0 overflow-hidden rounded-md border hover:border-(--solid)',
        roomy ? 'py-2 pr-3 pl-3.5' : 'py-1 pr-1.5 pl-2.5',
        task.draft
          ? 'border-(--solid) border-dashed bg-page'
          : [
              'before:absolute before:inset-y-0.75 before:left-0.5 before:w-0.75 before:rounded-full before:bg-(--solid)',
              EDGES[task.status] ?? 'border-transparent bg-(--tint)',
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
        <span className={roomy ? 'ml-auto text-soft' : 'sr-only'}>{look.label}</span>
        <Glyph look={look} size={12} className={clsx(!roomy && 'ml-auto')} />
      </span>
    </TaskLink>
  );
}

/** Cards at full width, never side by side. Past `room` of them, the rest fold into a button. */
export function TaskStack({ tasks, room, roomy }: { tasks: TaskView[]; room: number; roomy?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const telling = mostTelling(tasks, room);
  const shown = open ? tasks : telling;
  return (
    <>
      {shown.map((task) => (
        <TaskCard key={task.id} task={task} roomy={roomy} />
      ))}
      {tasks.length > telling.length && (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="relative min-h-6 rounded-md px-2.5 text-left font-medium text-faint text-xs hover:bg-muted hover:text-ink"
        >
          {open ? 'Show fewer' : `${tasks.length - telling.length} more`}
        </button>
      )}
    </>
  );
}
