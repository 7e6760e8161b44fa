import type { Agent } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import type { Run } from '../../core/outcome/run.ts';
import { isWaitingChange, OPINIONS, resultStateOf, warningsOf } from '../../core/result/state.ts';
import { blockedHosts, describeUnoffered } from '../../core/task/grants.ts';
import { describeProof, fixFor, openQuestion, type Task } from '../../core/task/task.ts';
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
import { type Refusals, refusalsOf } from '../tasks/refusals.ts';
import { Unreadable } from '../unreadable.ts';
import { type InboxItem, KINDS } from './item.ts';
import { pausedRoutineItems, stoppedItems } from './stopped.ts';

export type { InboxItem };

const FAILURES_SHOWN_FOR = 7 * DAY;

function itemFor(config: Config, agent: Agent, task: Task, run: Run | undefined): InboxItem {
  const { denials, approval, suggestion, reopen }: Refusals = run
    ? refusalsOf(task, run, agent, config)
    : { denials: [] };
  const hosts = blockedHosts(denials);
  const item = {
    agent: task.agent,
    title: task.title,
    detail: task.reason ?? '',
    taskId: task.id,
    routineId: task.routineId,
    week: task.week,
    at: (task.routineId && task.runAt) || (task.endedAt ?? run?.endedAt),
    cause: task.cause,
    blockedHosts: hosts.length > 0 ? hosts : undefined,
    approval,
    suggestion,
    mend: reopen ?? fixFor(task) ?? '',
  };
  if (task.cause === 'approval') return { ...item, kind: 'approval' };
  if (task.cause === 'question') return { ...item, kind: 'question', detail: openQuestion(task) ?? '' };
  const result = { detail: describeProof(task), mend: `aweek why ${task.id}` };
  if (task.unconfirmed) return { ...item, ...result, kind: 'unconfirmed' };
  if (!run || !(task.cause === 'permission' || task.refused))
    return { ...item, kind: task.status === 'failed' ? 'failed' : 'blocked' };
  const grants = [...new Set(denials.flatMap(({ grant }) => grant ?? []))];
  if (task.refused) return { ...item, ...result, kind: 'refused', grants };
  return { ...item, kind: 'permission', detail: prose(item.detail, ...describeUnoffered(denials)), grants };
}

function changeItem(task: Task): InboxItem {
  const { id, agent, title, week, change, opinion, endedAt } = task;
  const reviewed = opinion && `${opinion.reviewer} ${OPINIONS[opinion.verdict]}`;
  const refusedByBase = change?.conflicts && 'It could not be merged as it is, so send it back.';
  const detail = prose(
    change?.size && `${change.size}.`,
    describeProof(task),
    reviewed,
    ...warningsOf(task),
    refusedByBase,
  );
  return { kind: 'change', agent, title, detail, taskId: id, week, at: endedAt, mend: `aweek show ${id}` };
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

/** A routine's gate that keeps failing is one matter. Its occurrences did no work, so the last stands for them all. */
function withLastGateFaults(tasks: readonly Task[]): Task[] {
  const isFault = ({ cause, routineId }: Task): boolean => cause === 'gate-fault' && routineId !== undefined;
  const last = new Map(tasks.filter(isFault).map((task) => [task.routineId, task]));
  return [...tasks.filter((task) => !isFault(task)), ...last.values()];
}

/** `roster` says which agents cannot work until the owner acts. */
export async function readInbox(
  { project, config, env, now }: Pick<Context, 'project' | 'config' | 'env' | 'now'>,
  roster: readonly AgentSummary[],
): Promise<{ items: InboxItem[]; issues: Issue[] }> {
  const open = mapAgents(project, ({ slug }) => openChanges(project, slug)).results.flat();
  const decided =
    open.length > 0
      ? await (await import('../../results/decided-in-git.ts')).decidedInGit(project, env, open)
      : undefined;
  const lastWeek = addWeeks(weekAt(now, config.timeZone).key, -1);
  // A damaged record of runs or routines must not hide the agent's questions and failures.
  const unreadable = new Unreadable();
  const { results, issues } = mapAgents(project, (agent) => {
    const ended = withLastGateFaults(badlyEndedTasks(project, agent.slug, lastWeek)).filter(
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
        itemFor(
          config,
          agent,
          task,
          unreadable.or(undefined, agent.slug, () => lastRunOf(project, task)),
        ),
      ),
      ...openChanges(project, agent.slug)
        .filter((task) => isWaitingChange(task) && !decided?.has(task.id))
        .map(changeItem),
      ...draftItems(project, agent.slug),
      ...unreadable.or([], agent.slug, () => pausedRoutineItems(project, agent.slug)),
    ];
  });
  const items = [...results.flat(), ...stoppedItems(roster)];
  return {
    items: items.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)),
    issues: [...issues, ...unreadable.issues],
  };
}

export const operations = {
  list: operation({
    summary:
      'Lists what waits for the owner: calls to approve, questions, refused permissions with their grants, agents that have stopped, routines that aweek has paused, changes to accept or discard, drafts, and from the last seven days the failures and the results that are unconfirmed or met a refusal',
    effect: 'read',
    input: {},
    handler: async (_, context) => ({
      ...(await readInbox(context, readRoster(context).agents)),
      timeZone: context.config.timeZone,
    }),
  }),
};
