// The only file here that names the server's code, and it takes types alone.
import type { ResultOf } from '../skills/registry.ts';

export type { Api, ApiError } from '../serve/api.ts';
export type { CalendarTask } from '../skills/calendar/operations.ts';
export type { TimeOff } from '../skills/calendar/time-off.ts';
export type { Deliverable } from '../skills/deliverables/operations.ts';
export type { InboxItem } from '../skills/inbox/operations.ts';
export type { RunView } from '../skills/runs/view.ts';
export type { AgentSummary } from '../skills/summary/roster.ts';
export type { TaskView } from '../skills/tasks/view.ts';

export type Team = ResultOf<'summary', 'team'>;
export type Issue = Team['issues'][number];
export type CalendarWeek = ResultOf<'calendar', 'week'>;
export type AgentDetails = ResultOf<'summary', 'agent'>;
export type TaskDetails = ResultOf<'tasks', 'show'>;
export type Result = ResultOf<'results', 'show'>;
export type ResultList = ResultOf<'results', 'list'>;
export type UsageRow = ResultOf<'usage', 'breakdown'>['rows'][number];
export type Match = ResultOf<'memory', 'search'>['matches'][number];
export type Remembered = ResultOf<'memory', 'read'>;
