// A task that is in progress while its agent's lock is free and its worker is gone has crashed. No timer is needed to tell.
import { messageOf } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import type { State } from '../core/schedule/state.ts';
import type { Task } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import { identityOf } from '../store/identity.ts';
import { tryLock } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { lastRunOf } from '../store/records/runs.ts';
import { findTask } from '../store/records/tasks.ts';
import { loadMask } from '../store/secrets.ts';
import { agentLockFile, isWorkerAlive } from './slots.ts';

export function runningTasks(state: State): Task[] {
  return state.agents.flatMap(({ tasks }) => tasks.filter(({ status }) => status === 'in-progress'));
}

/** Whether the run's record came along with a copy of the project. Its processes are then the original's. */
function belongsToOriginal(project: Project, env: Environment, { worker }: Run): boolean {
  const { id, copiedFrom } = identityOf(project, env);
  return worker ? worker.project !== id : copiedFrom !== undefined;
}

/** Ends what is left of each crashed run and makes its task resumable. Returns whether there was any. */
export async function rescue(project: Project, env: Environment, running: readonly Task[]): Promise<boolean> {
  let rescued = false;
  for (const { id, agent } of running) {
    const lock = tryLock(agentLockFile(project, agent));
    try {
      // Read again under the lock: its worker may have finished since.
      const task = lock && findTask(project, id, agent);
      if (task?.status !== 'in-progress') continue;
      const run = lastRunOf(project, task);
      const [{ endProcesses }, { finish, finishCrashed }, { maskDeliverables }] = await Promise.all([
        import('../process/processes.ts'),
        import('./record/finish.ts'),
        import('./record/deliverables.ts'),
      ]);
      if (run && belongsToOriginal(project, env, run))
        await finish({ project, tickEnv: env, task, run }, { ending: { kind: 'stopped', by: { for: 'copied' } } });
      else if (isWorkerAlive(run)) continue;
      else {
        // A restored run names no process, and may be alive in the project that the backup was made of.
        if (run?.worker || run?.process) await endProcesses({ mark: run.id, root: run.process });
        await (await import('../runners/sandbox/leftovers.ts')).clearSandboxLeftovers(project.dir);
        await finishCrashed(project, env, task, run);
      }
      rescued = true;
      maskDeliverables(project, deliverablesDir(project, agent, id), loadMask(project, env));
    } catch (error) {
      log(project, env, `Could not rescue ${id} of ${agent}: ${messageOf(error)}`);
    } finally {
      lock?.release();
    }
  }
  return rescued;
}
