import type { JobKind, SchedulerName } from '../../service/installed.ts';
import { changed, type Step } from '../../service/steps.ts';
import type { Session } from '../session.ts';
import type { Lines } from '../terminal.ts';
import { stepLines, warningLines } from '../views/steps.ts';

const JOB_TITLES = { heartbeat: 'The heartbeat', serve: 'The login service' };

export function installLines(job: JobKind, scheduler: SchedulerName, steps: Step[]): Lines {
  const state = changed(...steps) ? 'is installed' : 'was installed already';
  return [stepLines(steps), `${JOB_TITLES[job]} ${state} in ${scheduler}. Check it with \`aweek doctor\`.`];
}

export async function installJob(cli: Session, job: JobKind, scheduler?: SchedulerName, port?: number): Promise<void> {
  const { installHeartbeat, installLoginService } = cli.aweek.setup;
  const report = await cli.confirming((confirmed) =>
    cli.progress('Installing', () =>
      job === 'heartbeat'
        ? installHeartbeat({ scheduler, confirmed })
        : installLoginService({ scheduler, confirmed, port }),
    ),
  );
  cli.show(report, (shown) => [installLines(job, shown.scheduler, shown.steps), warningLines(shown.warnings)]);
}
