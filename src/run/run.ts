// One run, from top to bottom. It knows nothing of the project's data: a spec comes in, and events go out.
import { AweekError, describeError, FileError } from '../core/errors.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { prose } from '../core/text/quote.ts';
import { keepAwake } from '../process/keep-awake.ts';
import { checkWork, noteRequiredFiles } from './check.ts';
import { converse } from './conversation.ts';
import { passGate } from './gate.ts';
import type { RunEvent, RunSpec, Supervisor } from './spec.ts';
import { TaskWorktree } from './task-worktree.ts';
import { inProject } from './workspace.ts';

async function* steps(spec: RunSpec, supervisor: Supervisor): AsyncGenerator<RunEvent, Ending> {
  const gate = await passGate(spec, supervisor);
  if ('kind' in gate) return gate;
  const workspace = spec.worktree
    ? yield* TaskWorktree.open(spec, spec.worktree, supervisor)
    : inProject(spec.projectDir);
  const filesBefore = yield* noteRequiredFiles(spec, workspace.folder);
  const work = yield* converse(spec, supervisor, workspace, gate.data);
  const ending = yield* checkWork(spec, supervisor, { workspace, filesBefore, ending: work.ending });
  yield* workspace.close({ written: work.written, ending });
  return ending;
}

/** Never throws: every failure is an `end`. */
export async function* run(spec: RunSpec, supervisor: Supervisor): AsyncGenerator<RunEvent> {
  const letSleep = keepAwake(spec.env);
  let ending: Ending;
  try {
    ending = yield* steps(spec, supervisor);
  } catch (error) {
    ending = supervisor.signal.aborted ? { kind: 'stopped', by: supervisor.signal.reason } : brokenBy(error);
  } finally {
    letSleep();
  }
  yield { type: 'end', ending };
}

/** A damaged file can be fixed, and the owner may only be halfway through an edit, so that is worth another try. */
export function brokenBy(error: unknown): Ending {
  const { message, hint } = describeError(error);
  const transient = error instanceof FileError || !(error instanceof AweekError);
  return { kind: 'broken', message: prose(message, hint), transient };
}
