import type { Config } from '../core/config.ts';
import type { Notification } from '../core/notification.ts';
import type { Environment } from '../files/environment.ts';
import type { Project } from '../store/project.ts';

export interface Delivery {
  project: Project;
  config: Config;
  env: Environment;
}

/**
 * Resolves once the notification is delivered, or when the channel is not set up; with `left`, when only another
 * process can deliver it. Rejects to be tried again.
 */
export type Channel = (notification: Notification, delivery: Delivery) => Promise<'left' | undefined>;

/** A failure that the notifications behind this one would meet too, so they are not tried until later. */
export class ChannelDown extends Error {}
