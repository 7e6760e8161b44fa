// A worker holds one slot lock for as long as it lives. Slots are taken, counted and given back under the write lock,
// so work never falls between a worker that is leaving and a tick that thinks it is still there.
import type { Run } from '../core/outcome/run.ts';
import { holderOf } from '../process/lock-holder.ts';
import { systemTable } from '../process/process-table.ts';
import { heldUp } from '../store/lock-holder.ts';
import { isLocked, type Lock, tryLock } from '../store/locks.ts';
import type { Project } from '../store/project.ts';

export function takeSlot(project: Project, slots: number): Lock | undefined {
  for (let slot = 0; slot < slots; slot++) {
    const lock = tryLock(project.lockFile(`slot-${slot}`));
    if (lock) return lock;
  }
  return undefined;
}

function slotFiles(project: Project): string[] {
  return project.list('.locks', '.lock').flatMap((name) => (name.startsWith('slot-') ? project.lockFile(name) : []));
}

export function liveWorkers(project: Project): number {
  return slotFiles(project).filter(isLocked).length;
}

/** Held from before a task is claimed until after its outcome is stored. */
export function agentLockFile(project: Project, slug: string): string {
  return project.lockFile(`agent-${slug}`);
}

/** For whoever waits for the workers to finish: one that is stopped never will. */
export function refuseStoppedWorkers(project: Project): void {
  for (const file of slotFiles(project).filter(isLocked)) {
    const holder = holderOf(file);
    if (holder?.isStopped) throw heldUp(file, holder);
  }
}

/** A free lock alone does not prove that a run has lost its worker, since the lock's file may have been deleted. */
export function isWorkerAlive(run: Run | undefined): boolean {
  const worker = run?.worker;
  return worker !== undefined && systemTable.list(worker.pid)[0]?.started === worker.started;
}
