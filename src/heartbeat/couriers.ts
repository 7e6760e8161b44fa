import { messageOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { channelsWithWork } from '../notify/outbox.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { launch } from './launch.ts';

/** Starts a process for each channel that has notifications to deliver, and waits for none. It never throws. */
export async function sendCouriers(project: Project, env: Environment): Promise<void> {
  try {
    for (const channel of channelsWithWork(project)) {
      const { deliverUnlessBusy, isTurnedOn } = await import('../notify/deliver.ts');
      if (isTurnedOn(project, env, channel)) launch('courier', [project.dir, channel], env);
      // A channel that is off sends nothing, so its queue is cleared here without starting a process.
      else await deliverUnlessBusy(project, env, channel);
    }
  } catch (error) {
    log(project, env, `Could not go through the outbox: ${messageOf(error)}`);
  }
}
