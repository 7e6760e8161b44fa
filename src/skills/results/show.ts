// A result as the owner reads it.
import { createTwoFilesPatch } from 'diff';
import { spendOf } from '../../core/budget/budget.ts';
import { invalidInput } from '../../core/errors.ts';
import type { Run } from '../../core/outcome/run.ts';
import type { Opinion, Revision, Ruling } from '../../core/result/result.ts';
import type { ResultState } from '../../core/result/state.ts';
import type { Mask } from '../../core/secrets/mask.ts';
import { describeProof, type Task, type TaskStatus } from '../../core/task/task.ts';
import { asName } from '../../core/text/quote.ts';
import { digest } from '../../files/ids.ts';
import { exists, MEBIBYTE } from '../../files/text-file.ts';
import { commitOf } from '../../git/commits.ts';
import { type ChangedFile, filesBetween, sizeIn, statBetween } from '../../git/diffs.ts';
import { unlessRefused } from '../../git/git.ts';
import type { Repository } from '../../git/locate.ts';
import { branchOf } from '../../git/worktrees.ts';
import { bytesOf, MAX_FILES, type ResultFile, resultFiles, textOf } from '../../results/files.ts';
import { maskForChanges } from '../../results/inspect.ts';
import { diffOf, type LiveChange, lookAtChange } from '../../results/live-change.ts';
import { repositoryOf } from '../../results/repository.ts';
import { noteSeen } from '../../results/seen.ts';
import { isFinished, stateOf, warningsFor } from '../../results/standing.ts';
import { filesOfVersion, filesSetAside } from '../../results/versions.ts';
import type { Files } from '../../store/files.ts';
import type { Project } from '../../store/project.ts';
import type { Issue } from '../../store/records/agents.ts';
import { distinctIssues, readAround } from '../../store/records/read-around.ts';
import { runsOfTask } from '../../store/records/runs.ts';
import type { Context } from '../operation.ts';

/** The part of a run's `diffStat` that is not about its commit. */
const LEFT_OUT = /^(Ignored by git|Its changes could not|Its worktree is gone)[\s\S]*/m;
const MAX_EDITS = 2000;
const MAX_TEXT = 64 * 1024;
const MAX_TEXT_IN_ALL = 512 * 1024;

export interface ChangeView extends Pick<LiveChange, 'branch' | 'base' | 'head' | 'fork'> {
  diff: string;
  /** The middle of the diff is left out. */
  truncated: boolean;
  size: string;
  files: ChangedFile[];
  /** What the owner should know before accepting it. */
  warnings: string[];
  conflicts?: string[];
  pullRequest?: string;
  continuedBy?: string;
}

export interface ResultView {
  id: string;
  agent: string;
  title: string;
  status: TaskStatus;
  state: ResultState;
  /** Why the task is not completed. */
  reason?: string;
  summary: string;
  /** How far it can be trusted, in a sentence or two. */
  proof?: string;
  check?: { passed: boolean; output: string; command?: string };
  /** Of all the runs up to this version. It is `partial` if the record of one cannot be read. */
  cost: { tokens: number; usd: number; runs: number; partial?: true };
  files: (ResultFile & { text?: string; truncated?: boolean })[];
  /** How many more files there are. */
  moreFiles: number;
  change?: ChangeView;
  /** A worktree that was kept, since it holds what no commit does. */
  keptAt?: string;
  /** What of the worktree is in no commit, such as files that git ignores. */
  leftOut?: string;
  /** Whether the work is finished. That of a failed revision is, if it left the version before it as it was. */
  canBeAccepted: boolean;
  opinion?: Opinion;
  ruling?: Ruling;
  version: number;
  versions: number;
  revisions: Revision[];
  /** What this version has changed since the one before: a diff of its files and its change, and that one's summary. */
  sinceLast?: { diff: string; summary: string };
  timeZone: string;
  issues: Issue[];
}

interface Version {
  runIds: string[];
  /** Those whose records can be read. */
  runs: Run[];
  files: ResultFile[];
  head?: string;
}

export async function showResult(
  { project, env, config }: Context,
  task: Task,
  { version: wanted, peek }: { version?: number; peek?: boolean },
): Promise<ResultView> {
  const revisions = task.revisions ?? [];
  const hasLastRun = task.runs.length > (revisions.at(-1)?.runs ?? -1);
  const versions = revisions.length + (hasLastRun ? 1 : 0);
  const version = wanted ?? versions;
  if (version > versions)
    throw invalidInput(`Task ${task.id} has no version ${version}.`, `Its latest is ${versions}.`);

  const issues: Issue[] = [];
  function readable<Value>(read: (files: Files) => Value, otherwise: Value): Value {
    const around = readAround(project, task.agent, read, otherwise);
    issues.push(...around.issues);
    return around.result;
  }
  const [repository, mask] = [repositoryOf(project, env), maskForChanges(project, env)];
  const live = await readable((files) => lookAtChange(files, repository, task), undefined);
  // A revision that has undone everything leaves no change, but the versions before it had one.
  const origin = live ?? undoneChange(task);
  const versionAt = (number: number): Version => {
    const sentBack = revisions[number - 1];
    const runIds = task.runs.slice(0, sentBack?.runs);
    const runs = readable((files) => runsOfTask(files, { ...task, runs: runIds }), []);
    const files = (sentBack && filesOfVersion(project, task, number)) ?? [
      ...readable((files) => resultFiles(files, task), []),
      ...filesSetAside(project, task),
    ];
    return { runIds, runs, files, head: sentBack ? sentBack.head : live?.head };
  };
  const shown = versionAt(version);
  const isLatest = version > revisions.length;
  const change =
    origin && shown.head ? await viewChange(repository, task, { ...origin, head: shown.head }, mask) : undefined;
  if (change && isLatest && !peek) noteSeen(repository, task.id, change);

  const before = version > 1 ? versionAt(version - 1) : undefined;
  const { check, worktree: { keptAt, diffStat = '' } = {} } =
    shown.runs.find(({ id }) => id === shown.runIds.at(-1)) ?? {};
  return {
    id: task.id,
    agent: task.agent,
    title: task.title,
    status: task.status,
    state: stateOf(task, live),
    reason: task.reason,
    summary: summaryOf(shown),
    proof: isLatest && task.status === 'completed' ? describeProof(task) : undefined,
    check: check && { ...check, command: task.verify?.command },
    cost: {
      ...spendOf(shown.runs),
      runs: shown.runIds.length,
      ...(shown.runs.length < shown.runIds.length && { partial: true }),
    },
    files: withTexts(project, shown.files.slice(0, MAX_FILES), mask),
    moreFiles: Math.max(0, shown.files.length - MAX_FILES),
    change,
    keptAt: keptAt && exists(keptAt) ? keptAt : undefined,
    leftOut: LEFT_OUT.exec(diffStat)?.[0],
    canBeAccepted: readable((files) => isFinished(files, task, live), false),
    opinion: isLatest ? task.opinion : undefined,
    ruling: task.ruling,
    version,
    versions,
    revisions,
    sinceLast: before && {
      diff: await compare(project, repository, [before, shown], origin, mask),
      summary: summaryOf(before),
    },
    timeZone: config.timeZone,
    issues: distinctIssues(issues),
  };
}

function undoneChange({ id, agent, start }: Task): LiveChange | undefined {
  if (!start) return undefined;
  const { base = 'HEAD', commit } = start;
  return { branch: branchOf({ id, agent }), base, head: commit, fork: commit, standing: 'deleted' };
}

const isInGit = async (repository: Repository, commit: string): Promise<boolean> =>
  (await unlessRefused(commitOf(repository, commit))) !== undefined;

/** Without the last run's record, an earlier run's words would pass for it. */
const summaryOf = ({ runs, runIds }: Version): string =>
  (runs.at(-1)?.id === runIds.at(-1) && runs.findLast(({ summary }) => summary)?.summary) || '';

async function viewChange(repository: Repository, task: Task, live: LiveChange, mask: Mask): Promise<ChangeView> {
  const { branch, base, head, fork } = live;
  const { conflicts, pullRequest, continuedBy } = task.change ?? {};
  const facts = { branch, base, head, fork, conflicts, pullRequest, continuedBy };
  if (!(await isInGit(repository, head))) {
    const warnings = ['Git no longer has its commit, so there is no diff.'];
    return { ...facts, diff: '', truncated: false, size: task.change?.size ?? '', files: [], warnings };
  }
  const { text: diff, truncated } = await diffOf(repository, live, mask);
  const files = mask(await filesBetween(repository, fork, head));
  const size = sizeIn(await statBetween(repository, fork, head));
  return { ...facts, diff, truncated, size, files, warnings: await warningsFor(repository, task, live, mask) };
}

function withTexts(project: Project, files: readonly ResultFile[], mask: Mask): ResultView['files'] {
  let room = MAX_TEXT_IN_ALL;
  return files.map((file) => {
    const content = room > 0 ? textOf(project, file, MAX_TEXT) : undefined;
    room -= content?.text.length ?? 0;
    return { ...file, ...mask(content) };
  });
}

async function compare(
  project: Project,
  repository: Repository,
  versions: [Version, Version],
  live: LiveChange | undefined,
  mask: Mask,
): Promise<string> {
  const [from, to] = versions.map(({ head }) => head ?? live?.fork);
  const hasCommits = from && to && (await isInGit(repository, from)) && (await isInGit(repository, to));
  const ofChange = hasCommits ? (await diffOf(repository, { fork: from, head: to }, mask)).text : '';
  const [before, after] = versions.map(
    ({ files }) => new Map(files.slice(0, MAX_FILES).map((file) => [file.name, file])),
  );
  const contentOf = (file: ResultFile | undefined): string => {
    if (!file) return '';
    const text = mask(textOf(project, file, MEBIBYTE)?.text);
    return (
      text ?? `(not text: ${file.size} bytes, ${digest(bytesOf(project, file, MEBIBYTE)?.toString('base64') ?? '')})\n`
    );
  };
  const ofFiles = [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].map((name) => {
    const [old, now] = [contentOf(before?.get(name)), contentOf(after?.get(name))];
    return old === now ? '' : patchOf(asName(name), old, now);
  });
  return ofFiles.join('') + ofChange;
}

function patchOf(name: string, before: string, after: string): string {
  const options = { context: 3, maxEditLength: MAX_EDITS };
  const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options);
  return `diff a/${name} b/${name}\n${patch?.replace(/^=+\n/, '') ?? `Over ${MAX_EDITS} lines differ.\n`}`;
}
