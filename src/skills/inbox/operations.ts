import type { Agent } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import { FileError } from '../../core/errors.ts';
import type { Run } from '../../core/outcome/run.ts';
import { isWaitingChange, OPINIONS, resultStateOf, warningsOf } from '../../core/result/state.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import { describeDenial, grantFor, reopenSandboxed, suggestSandbox } from '../../core/task/grants.ts';
import { describeProof, fixFor, openQuestion, type Task } from '../../core/task/task.ts';
import { type ApprovalRequest, approvalRequest } from '../../core/task/waiting-calls.ts';
import { prose } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import { DAY, toMs } from '../../core/time/instant.ts';
import { addWeeks, weekAt } from '../../core/time/time.ts';
import type { Files } from '../../store/files.ts';
import { type Issue, mapAgents } from '../../store/records/agents.ts';
import { draftsOf } from '../../store/records/drafts.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { badlyEndedTasks, blockedTasks, openChanges } from '../../store/records/tasks.ts';
import { type Context, operation } from '../operation.ts';
import { type AgentSummary, readRoster } from '../summary/roster.ts';

const KINDS = [
  'approval',
  'question',
  'permission',
  'blocked',
  'stopped',
  'change',
  'draft',
  'failed',
  'unconfirmed',
  'refused',
] as const;
const STOPPED_BY: Partial<Record<AgentSummary['state'], string>> = {
  'out-of-budget': 'Out of budget',
  held: 'A file needs fixing',
};
const FAILURES_SHOWN_FOR = 7 * DAY;

export interface InboxItem {
  kind: (typeof KINDS)[number];
  agent: string;
  title: string;
  detail: string;
  taskId?: string;
  week?: string;
  /** For a refused permission: the commands that would allow it. */
  grants?: string[];
  /** The calls that `tasks allow` would let through. */
  approval?: ApprovalRequest;
  /** A setting that would spare such refusals. */
  suggestion?: Explanation;
  mend: string;
}

/** A damaged record of a run must not hide the agent's questions and failures. */
function readableLastRun(files: Files, task: Task): Run | undefined {
  try {
    return lastRunOf(files, task);
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

function itemFor(files: Files, config: Config, agent: Agent, task: Task): InboxItem {
  const run = readableLastRun(files, task);
  const item = {
    agent: task.agent,
    title: task.title,
    detail: task.reason ?? '',
    taskId: task.id,
    week: task.week,
    approval: approvalRequest(task, run, agent),
    suggestion: suggestSandbox(task, run, agent, config),
    mend: reopenSandboxed(task, run, agent) ?? fixFor(task) ?? '',
  };
  if (task.cause === 'approval') return { ...item, kind: 'approval' };
  if (task.cause === 'question') return { ...item, kind: 'question', detail: openQuestion(task) ?? '' };
  const result = { detail: describeProof(task), mend: `aweek why ${task.id}` };
  if (task.unconfirmed) return { ...item, ...result, kind: 'unconfirmed' };
  if (!run || !(task.cause === 'permission' || task.refused))
    return { ...item, kind: task.status === 'failed' ? 'failed' : 'blocked' };
  const denials = (run.denials ?? []).map((denial) => ({ denial, grant: grantFor(denial, agent, task, run) }));
  const never = new Set(
    denials.filter(({ grant }) => !grant).map(({ denial }) => `No grant lets it ${describeDenial(denial)}.`),
  );
  const grants = [...new Set(denials.flatMap(({ grant }) => grant ?? []))];
  if (task.refused) return { ...item, ...result, kind: 'refused', grants };
  return {
    ...item,
    kind: 'permission',
    detail: prose(item.detail, ...never),
    grants,
  };
}

function changeItem(task: Task): InboxItem {
  const { id, agent, title, week, change, opinion } = task;
  const reviewed = opinion && `${opinion.reviewer} ${OPINIONS[opinion.verdict]}`;
  const refusedByBase = change?.conflicts && 'It could not be merged as it is, so send it back.';
  const detail = prose(
    change?.size && `${change.size}.`,
    describeProof(task),
    reviewed,
    ...warningsOf(task),
    refusedByBase,
  );
  return { kind: 'change', agent, title, detail, taskId: id, week, mend: `aweek show ${id}` };
}

function draftItems(files: Files, slug: string): InboxItem[] {
  const drafts = draftsOf(files, slug);
  return [...new Set(drafts.map(({ week }) => week))].map((week) => {
    const titles = drafts.filter((task) => task.week === week).map(({ title }) => title);
    const title = `${plural(titles.length, 'task')} for ${week}`;
    return {
      kind: 'draft',
      agent: slug,
      title,
      detail: titles.slice(0, 5).join('; '),
      week,
      mend: `aweek plan approve ${slug} --week ${week}`,
    };
  });
}

/** A subscription's window opens again by itself, so there is nothing for the owner to do. */
const hasStopped = ({ state, waitsFor }: AgentSummary): boolean => state in STOPPED_BY && waitsFor !== 'quota';

/** `roster` says which agents cannot work until the owner acts. One that the owner has paused is no news. */
export async function readInbox(
  { project, config, env, now }: Pick<Context, 'project' | 'config' | 'env' | 'now'>,
  roster: readonly AgentSummary[],
): Promise<{ items: InboxItem[]; issues: Issue[] }> {
  const open = mapAgents(project, ({ slug }) => openChanges(project, slug)).results.flat();
  const decided =
    open.length > 0 ? await (await import('../../results/notice.ts')).decidedInGit(project, env, open) : [];
  const lastWeek = addWeeks(weekAt(now, config.timeZone).key, -1);
  const { results, issues } = mapAgents(project, (agent) => {
    const ended = badlyEndedTasks(project, agent.slug, lastWeek).filter(
      ({ cause, endedAt, ruling }) => cause !== 'owner' && !ruling && now - toMs(endedAt ?? '') < FAILURES_SHOWN_FOR,
    );
    const failed = ended.filter(({ status }) => status === 'failed');
    // A routine that always ends so is one matter, not one for each run.
    const doubtful = new Map(
      ended
        .filter((task) => resultStateOf(task) === 'ready' && !task.change)
        .map((task) => [task.routineId ?? task.id, task]),
    );
    return [
      ...[...blockedTasks(project, agent.slug), ...failed, ...doubtful.values()].map((task) =>
        itemFor(project, config, agent, task),
      ),
      ...openChanges(project, agent.slug)
        .filter((task) => isWaitingChange(task) && !decided.includes(task.id))
        .map(changeItem),
      ...draftItems(project, agent.slug),
    ];
  });
  // The team's limit stops every agent for the one reason.
  const distinct = new Map(roster.filter(hasStopped).map((agent) => [agent.reason, agent]));
  const stopped = [...distinct.values()].flatMap(({ slug, state, reason = '', mend = '' }): InboxItem[] => {
    const title = STOPPED_BY[state];
    return title ? [{ kind: 'stopped', agent: slug, title, detail: reason, mend }] : [];
  });
  const items = [...results.flat(), ...stopped].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  return { items, issues };
}

export const operations = {
  list: operation({
    summary:
      'Lists what waits for the owner: calls to approve, questions, refused permissions with their grants, agents that have stopped, changes to accept or discard, drafts, and from the last seven days the failures and the results that are unconfirmed or met a refusal',
    effect: 'read',
    input: {},
    handler: (_, context) => readInbox(context, readRoster(context).agents),
  }),
};
