// What the doctor does for a project that has been moved or copied.
import { settleIn } from '../../heartbeat/settle-in.ts';
import { abandonedJob, type InstallReport, installHeartbeat, installLoginService } from '../../service/install.ts';
import type { InstalledJob, JobKind } from '../../service/installed.ts';
import { portOf } from '../../service/launcher.ts';
import { thisHost } from '../../service/this-machine.ts';
import { describeCopy, identityOf } from '../../store/identity.ts';
import type { Context } from '../operation.ts';
import { type Check, ok } from './check.ts';

const JOB_KINDS: JobKind[] = ['heartbeat', 'serve'];
const JOB_NAMES: Record<JobKind, string> = { heartbeat: 'heartbeat', serve: 'login service' };

/** The job keeps its own environment and scheduler, which the doctor's shell may not share. */
function reinstall({ project, config }: Context, kind: JobKind, job: InstalledJob): Promise<InstallReport> {
  const { scheduler, withheld } = job;
  const host = { ...thisHost(job.env), withheld };
  return kind === 'serve'
    ? installLoginService(project.dir, host, { scheduler, port: portOf(job.launcher) })
    : installHeartbeat(project.dir, host, { scheduler, intervalSec: config.heartbeatIntervalSec });
}

export function needsRepair({ project, env }: Context): boolean {
  const { movedFrom } = identityOf(project, env);
  return movedFrom !== undefined || JOB_KINDS.some((kind) => abandonedJob(project.dir, kind));
}

/** Says what it did. */
export async function repairAfterMove(context: Context): Promise<string[]> {
  await settleIn(context.project, context.env);
  const repairs: string[] = [];
  for (const kind of JOB_KINDS) {
    const job = abandonedJob(context.project.dir, kind);
    if (!job) continue;
    await reinstall(context, kind, job);
    repairs.push(`The project has moved from ${job.projectDir}, so its ${JOB_NAMES[kind]} was installed again here.`);
  }
  return repairs;
}

export function checkIdentity({ project, env }: Context): Check[] {
  const identity = identityOf(project, env);
  return identity.copiedFrom ? [ok('project', describeCopy(identity))] : [];
}
