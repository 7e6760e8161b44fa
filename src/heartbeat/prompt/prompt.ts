// What a run is told. Whatever came from a command, another agent or an earlier run is tagged as data.
import { FileError } from '../../core/errors.ts';
import { filledIn } from '../../core/memory/strategy.ts';
import type { Run } from '../../core/outcome/run.ts';
import { isInReview } from '../../core/result/reviewer.ts';
import { type Child, hasEnded, type Task } from '../../core/task/task.ts';
import { clip, tagged, titleFrom } from '../../core/text/text.ts';
import { formatLocal, weekAt } from '../../core/time/time.ts';
import { changesOf } from '../../results/earlier-work.ts';
import { resultFiles } from '../../results/files.ts';
import { repositoryOf } from '../../results/repository.ts';
import type { Script } from '../../run/spec.ts';
import type { Bounds } from '../../runners/runner.ts';
import type { Files } from '../../store/files.ts';
import { readStrategy } from '../../store/records/agents.ts';
import { readDelegated } from '../../store/records/delegated.ts';
import { runsOfTask } from '../../store/records/runs.ts';
import { findTask, searchTask } from '../../store/records/tasks.ts';
import { decisionsOf } from '../decisions.ts';
import type { Job } from '../job.ts';
import type { WorkspacePlan } from '../worktree-spec.ts';
import { describeChanges, describeRevision } from './changes.ts';
import { describeAsking, describeDecisions } from './decisions.ts';
import { feedbackFor, notesFor } from './notes.ts';
import { recapOf } from './recap.ts';
import { limits, permissions, placeAndProof, teammates } from './rules.ts';
import { REMINDER } from './standing-orders.ts';

/** Shared by all the results in one section, so that a wide fan-out cannot flood the prompt. */
const RESULTS_ROOM = 8000;
const RETURNED_ROOM = 2000;
const MAX_RETURNED = 5;
const MAX_FILES_NAMED = 10;

/** `resultsInPrompt` lists the delegated tasks, not waited for, whose results the script carries. */
export async function writeScript(
  job: Job,
  bounds: Bounds,
  { worktree, builtOn }: WorkspacePlan,
): Promise<{ script: Script; resultsInPrompt: string[] }> {
  const { project, config, task } = job;
  const now = Date.now();
  const returned = readDelegated(project, task.agent)
    .filter((child) => hasReturned(project, child))
    .slice(0, MAX_RETURNED);
  const gathered = task.children?.filter(({ state }) => state === 'gathered') ?? [];
  const earlier = (task.after ?? []).flatMap((id) => findTask(project, id) ?? []);
  const underReview = (task.reviews && findTask(project, task.reviews.id, task.reviews.agent)) ?? [];
  const answers = (task.questions ?? []).flatMap(({ question, answer }) =>
    answer ? `You asked: ${question}\nThe owner answered: ${answer}` : [],
  );
  const from = task.origin
    ? `\nDelegated to you by the agent ${task.origin.from}. Your summary and files go back to it.`
    : '';

  // A title that was made from the prompt would only repeat it.
  const heading = task.title === titleFrom(task.prompt) ? 'Task' : `Task: ${task.title}`;
  const time = `It is ${formatLocal(now, config.timeZone)} in ${config.timeZone}, week ${weekAt(now, config.timeZone).key}.`;
  const recap = recapOf(project, runsOfTask(project, task));
  const background = [
    section('Your strategy (plan.md)', filledIn(readStrategy(project, task.agent))),
    await notesFor(job),
    section('Your team', teammates(job)),
    recap &&
      section('Your earlier work on this task, in a conversation that could not go on', tagged('earlier', recap)),
  ];
  const orders = [
    await feedbackFor(job),
    section(heading, `${task.prompt}\n${task.objectiveId ? `\nObjective: ${task.objectiveId}` : ''}${from}`),
    section('Revision', describeRevision(task)),
  ];
  const children = gathered
    .flatMap(({ id, agent }) => findTask(project, id, agent) ?? [])
    .filter(({ change }) => change);
  const delegated = children.length > 0 ? await changesOf(project, repositoryOf(project, job.tickEnv), children) : [];
  const start = worktree && (worktree.start ?? worktree.after)?.commit;
  const material = [
    task.context && section('Context from the sender', tagged('data', task.context)),
    section('Results of the tasks that this one comes after', results(project, earlier, RESULTS_ROOM)),
    section('The result to review', results(project, [underReview].flat(), RESULTS_ROOM)),
    section('Changes that come before your work', await describeChanges(job, builtOn, start)),
    section('Results of the work that you delegated', results(project, gathered, RESULTS_ROOM)),
    section('Changes from the work that you delegated', await describeChanges(job, delegated)),
    section(
      'Results of work that you delegated earlier, for your information',
      results(project, returned, RETURNED_ROOM),
    ),
  ];
  const rules = [
    section("The owner's answers", answers.join('\n\n')),
    section("The owner's decisions", describeDecisions(decisionsOf(job))),
    section('Where and how', `${placeAndProof(job)}\n${permissions(bounds)}\n${describeAsking(bounds)}`),
  ];
  const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n');
  const { conversation } = task;
  const continuation = joined(time, task.resumeNote, ...orders, ...material);
  const script: Script = {
    opening: joined(time, task.resumeNote, ...background, ...orders, ...material),
    resume:
      conversation && !conversation.abandoned && conversation.machine === job.run.machine
        ? { ...conversation, continuation }
        : undefined,
    closing: joined(...rules, section('Limits', limits(job, now))),
    brief: joined(
      'This conversation was shortened. These are the instructions that it began with.',
      ...orders,
      ...rules,
    ),
    reminder: REMINDER,
  };
  return { script, resultsInPrompt: returned.map(({ id }) => id) };
}

function section(heading: string, body: string): string {
  return body.trim() && `## ${heading}\n${body.trim()}`;
}

/** Another agent's damaged file must not stop this run, or be mistaken for deleted work. */
function outcomeOf(
  files: Files,
  { id, agent }: Pick<Task, 'id' | 'agent'>,
): { task: Task; runs: Run[] } | 'gone' | 'unknown' {
  const task = searchTask(files, id, agent);
  try {
    return typeof task === 'string' ? task : { task, runs: runsOfTask(files, task) };
  } catch (error) {
    if (error instanceof FileError) return 'unknown';
    throw error;
  }
}

function hasReturned(files: Files, child: Child): boolean {
  const outcome = outcomeOf(files, child);
  return typeof outcome === 'string' ? outcome === 'gone' : hasEnded(outcome.task) && !isInReview(outcome.task);
}

function results(files: Files, tasks: readonly Pick<Task, 'id' | 'agent' | 'title'>[], room: number): string {
  const describe = ({ id, agent, title }: (typeof tasks)[number]): string => {
    const outcome = outcomeOf(files, { id, agent });
    if (outcome === 'unknown') return `${agent}, "${title}": its result is in a file that cannot be read.`;
    if (outcome === 'gone')
      return `${agent}, "${title}": returned undone, because ${agent} was deleted or the owner removed the task.`;
    const { task, runs } = outcome;
    // Files in its change are shown separately, as a diff.
    const made = resultFiles(files, task).map(({ path }) => path);
    const isDropped = task.ruling?.state === 'discarded' && 'The owner has discarded this result.';
    const lines = [
      `${agent}, "${title}": ${task.verified ? 'completed and verified' : task.status}${task.unconfirmed ? ', though it never reported' : ''}.`,
      clip([task.reason, runs.at(-1)?.summary].filter(Boolean).join('\n'), Math.floor(room / tasks.length)),
      isDropped || (task.change && `Its change is on the branch ${task.change.branch}.`),
      made.length > 0 && `Files, under ${files.dir}: ${made.slice(0, MAX_FILES_NAMED).join(', ')}`,
    ];
    return lines.filter(Boolean).join('\n');
  };
  return tasks.map((task) => tagged('result', describe(task))).join('\n');
}
