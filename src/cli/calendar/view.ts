import { formatLocal } from '../../core/time/time.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { dim, type Lines } from '../terminal.ts';
import { explanation, heading, issueLines, nextStep, paragraph } from '../views/prose.ts';
import { lookOf } from '../views/status.ts';
import { type Grid, gridLines, listLines, type Numbered } from './grid.ts';

type NumberedWeek = Omit<ResultOf<'calendar', 'week'>, 'tasks' | 'carried'> & { tasks: Numbered[] };

interface CalendarView {
  agent?: string;
  /** Unset when the owner named no week. */
  week?: string;
  /** Unset, only the list is shown. */
  grid?: Pick<Grid, 'days' | 'hours'>;
  /** Lists each occurrence of a routine. */
  all?: boolean;
  /** The statuses that the tasks were filtered by, if the week has any tasks. */
  filter?: readonly string[];
}

/** `completed` also matches tasks that are shown as verified or unconfirmed. */
export function hasStatus(task: Numbered, words: readonly string[]): boolean {
  return words.includes(lookOf(task).word) || (task.status === 'completed' && words.includes('completed'));
}

function describeHold({ kind, agents, until }: NumberedWeek['timeOff'][number], timeZone: string): string {
  const end = until ? ` until ${formatLocal(until, timeZone)}` : '';
  return kind === 'away' ? `You are away${end}, and scheduled work waits.` : `${agents.join(', ')} is paused${end}.`;
}

export function calendarLines(
  { week, timeZone, tasks, timeOff, stoppedRoutines, issues }: NumberedWeek,
  view: CalendarView,
): Lines {
  const { agent, grid, all, filter } = view;
  return [
    heading(`${agent ?? 'The team'}, ${week}`, timeZone),
    tasks.length > 0
      ? [
          grid && gridLines(tasks, { week, timeZone, ...grid }),
          listLines(tasks, timeZone, { team: !agent, all }),
          tasks.some(({ draft }) => draft) && ['', 'Drafts run once approved.', nextStep('aweek plan approve')],
        ]
      : [
          paragraph(filter ? `No task is ${filter.join(' or ')}.` : 'No tasks in this week.', '', dim),
          !filter && !view.week && nextStep(`aweek calendar${agent ? ` ${agent}` : ''} --week next`),
        ],
    timeOff.map((each) => each.mend && ['', explanation({ reason: describeHold(each, timeZone), mend: each.mend })]),
    stoppedRoutines.map(({ title, paused, mend }) => [
      '',
      explanation({ reason: `The routine "${title}" ${paused ? 'is paused' : 'gets no rounds'}.`, mend }),
    ]),
    issueLines(issues),
  ];
}
