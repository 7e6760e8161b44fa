// aweek's own check of work that the agent calls done: the files that it must produce, and the owner's command.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Ending } from '../core/outcome/ending.ts';
import { verdictOf } from '../core/outcome/verdict.ts';
import { git, unlessRefused } from '../git/git.ts';
import { describeExit } from '../process/command.ts';
import { runAsAgent } from './agent-command.ts';
import { flawOfContent, stampOfWork } from './required-file.ts';
import type { RunEvent, RunSpec, Supervisor } from './spec.ts';
import type { Workspace } from './workspace.ts';

type Check = NonNullable<RunSpec['check']>;
type Stamps = Record<string, string>;

// Between a task's runs, a stamp's prefix says whether the task or something else last wrote the file.
const OWN = 'own ';
const FOREIGN = 'foreign ';

const placesOf = (check: Check, folder: string, file: string): string[] => [
  resolve(folder, file),
  resolve(check.deliverablesDir, file),
];

export const hasOwnership = (stamp: string): boolean => stamp.startsWith(OWN) || stamp.startsWith(FOREIGN);

/** The stamp that the file must differ from to count. Only the task's own runs may have made the difference. */
function baseline(path: string, noted: string | undefined): string {
  const stamp = stampOfWork(path);
  if (noted === OWN + stamp) return '';
  // A stamp with no prefix is the baseline of a run that crashed, and still applies.
  return noted === undefined || hasOwnership(noted) ? stamp : noted;
}

/** Notes how the required files look before a run, so that one left by anything else does not count. */
export function* noteRequiredFiles({ check }: RunSpec, folder: string): Generator<RunEvent, Stamps> {
  if (!check?.files?.length) return {};
  const paths = check.files.flatMap((file) => placesOf(check, folder, file));
  const stamps = Object.fromEntries(
    paths.map((path) => [path, check.isRevision ? '' : baseline(path, check.filesBefore[path])]),
  );
  yield { type: 'required-files', stamps };
  return stamps;
}

/** Checks the work if the task would otherwise complete, and gives the ending with what was found. */
export async function* checkWork(
  spec: RunSpec,
  supervisor: Supervisor,
  { workspace, filesBefore, ending }: { workspace: Workspace; filesBefore: Stamps; ending: Ending },
): AsyncGenerator<RunEvent, Ending> {
  const standing = await supervisor.standing();
  // The owner may have changed the check while the agent worked.
  const check = standing.verify && spec.check && { ...spec.check, command: undefined, files: [], ...standing.verify };
  const { folder } = workspace;
  let checked = ending;
  if (ending.kind === 'finished' && verdictOf(ending, standing).next === 'completed') {
    const settled = await workspace.settle();
    const flaws = [...settled.flaws];
    for (const file of check?.files ?? []) {
      const flaw =
        check &&
        (flawOfRequired(file, placesOf(check, folder, file), filesBefore) ?? (await flawOfPlace(spec, folder, file)));
      if (flaw) flaws.push(flaw);
    }
    if (check || flaws.length > 0)
      checked = yield* runCheck(spec, supervisor.signal, { folder, command: check?.command, flaws, ending });
    if (check?.command && supervisor.signal.reason?.for !== 'moved') await settled.tidy?.();
  }
  // Other work may come before the task's next run, so it notes which of the files are its own.
  const notes = Object.entries(filesBefore).map(([path, before]) => {
    const stamp = stampOfWork(path);
    return [path, (stamp === before ? FOREIGN : OWN) + stamp];
  });
  // After a move the files are no longer at these paths, so the baseline stays, as after a crash.
  if (notes.length > 0 && supervisor.signal.reason?.for !== 'moved')
    yield { type: 'required-files', stamps: Object.fromEntries(notes) };
  return checked;
}

async function* runCheck(
  spec: RunSpec,
  stop: AbortSignal,
  {
    folder,
    command,
    flaws,
    ending,
  }: { folder: string; command?: string; flaws: string[]; ending: Ending & { kind: 'finished' } },
): AsyncGenerator<RunEvent, Ending> {
  if (!command) return { ...ending, check: { flaws, output: '' } };
  // A limit that the finished run crossed must not keep its work from being checked.
  const signal = stop.aborted ? undefined : stop;
  const ran = await runAsAgent(spec, { command, folder, limitSec: spec.limitsSec.command, signal });
  if (ran.exitCode !== 0) for (const refusal of ran.refusals) yield { type: 'denial', tool: 'verify', ...refusal };
  if (signal?.aborted) return { kind: 'stopped', by: signal.reason };
  const failure = ran.exitCode === 0 ? [] : [`\`${command}\` ${describeExit(ran)}.`];
  return { ...ending, check: { flaws: [...flaws, ...failure], output: `${ran.stdout}${ran.stderr}` } };
}

async function flawOfPlace(
  { isElsewhere, check, worktree }: RunSpec,
  folder: string,
  file: string,
): Promise<string | undefined> {
  if (!isElsewhere || !check) return undefined;
  const delivered = resolve(check.deliverablesDir, file);
  if (delivered.startsWith(`${check.deliverablesDir}/`) && existsSync(delivered)) return undefined;
  const isCommitted =
    worktree?.keepsWork && (await unlessRefused(git(folder, worktree, '--literal-pathspecs', 'ls-files', '--', file)));
  return isCommitted ? undefined : `${file} would stay on this machine. Save it in the deliverables folder.`;
}

function flawOfRequired(name: string, places: string[], filesBefore: Stamps): string | undefined {
  const present = places.filter((path) => existsSync(path));
  if (present.length === 0) return `${name} was not made.`;
  // A file that the owner named during the run has no stamp from before it, so only the next run can prove it.
  const made = present.filter((path) => path in filesBefore && stampOfWork(path) !== filesBefore[path]);
  if (made.length === 0) return `${name} is left from before: this task did not write it.`;
  const flaws = made.map((path) => flawOfContent(name, path));
  return flaws.includes(undefined) ? undefined : flaws[0];
}
