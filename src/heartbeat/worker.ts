import { messageOf } from '../core/errors.ts';
import { slotsInAll } from '../core/schedule/machines.ts';
import type { Environment } from '../files/environment.ts';
import { identify } from '../process/processes.ts';
import { readConfig } from '../store/config.ts';
import type { FollowedProject } from '../store/followed-project.ts';
import { ensureIdentity } from '../store/identity.ts';
import { type Lock, lockSync } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { readMachines } from '../store/records/machines.ts';
import { backUp } from './back-up.ts';
import { claim } from './claim.ts';
import { sendCouriers } from './couriers.ts';
import { execute, type OpenToolbox } from './execute.ts';
import { launch } from './launch.ts';
import { refreshMachines } from './machines.ts';
import { attendToChanges } from './open-changes.ts';
import { finish } from './record/finish.ts';
import { advanceSchedule, tickAgainAt } from './schedule.ts';
import { agentLockFile, liveWorkers, takeSlot } from './slots.ts';
import { checkOwnersEdits } from './time-off.ts';
import { wake } from './wake.ts';

/** With `only`, it runs that one task, through as many attempts as can follow at once. */
export async function work(
  project: FollowedProject,
  env: Environment,
  openToolbox: OpenToolbox,
  only?: string,
): Promise<void> {
  const self = identify(process.pid);
  const worker = self && { ...self, project: ensureIdentity(project, env) };
  let slot: Lock | undefined;
  let leavesWork = false;
  for (let first = true; ; first = false) {
    await checkOwnersEdits(project, env);
    await refreshMachines(project, env);
    const next = project.transact((tx) => {
      const now = Date.now();
      const slots = slotsInAll({ config: readConfig(tx), fleet: { machines: readMachines(tx), now } });
      slot ??= takeSlot(project, slots);
      if (!slot) return undefined;
      const { starts, routes, waits, nextAt } = advanceSchedule(tx, env, now, { only });
      tickAgainAt(project, env, nextAt, now);
      leavesWork = only !== undefined && !first && waits.some(({ wait }) => wait.for === 'turn');
      const [task, ...others] = starts;
      if (!task) return void slot.release();
      // The tick started a worker for each task that was ready. Tasks made ready by this worker's runs need more.
      const helpers = first ? 0 : Math.min(others.length, slots - liveWorkers(project));
      return {
        helpers,
        agentLock: lockSync(agentLockFile(project, task.agent)),
        claim: claim(tx, project, env, task, worker, now, routes.get(task.id)),
      };
    });
    if (!next) {
      // Tasks that waited behind a run started by hand should run in the heartbeat's environment, not this one.
      if (leavesWork) await wake(project, env);
      return sendCouriers(project, env);
    }
    for (let helper = 0; helper < next.helpers; helper++) launch('worker', [project.dir], env);

    // Back up first, since the run may delete files.
    if (first) await backUp(project, env);
    const run = await finish(next.claim, await execute(next.claim, openToolbox, project.moved));
    next.agentLock.release();
    await backUp(project, env);
    // The project may have been moved to the trash, so leave it to the next tick to resume work there.
    if (run.stopRequest === 'shutdown' || project.moved.aborted) return;
    if (run.worktree || run.reviews)
      await attendToChanges(project, env).catch((error: unknown) => log(project, env, messageOf(error)));
    await sendCouriers(project, env);
    await indexMemory(project, run.agent).catch((error: unknown) => log(project, env, messageOf(error)));
  }
}

async function indexMemory(project: Project, slug: string): Promise<void> {
  (await import('../memory/search-index.ts')).refreshSearchIndex(project, slug);
}
