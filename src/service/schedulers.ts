import { cron } from './cron.ts';
import type { SchedulerName } from './installed.ts';
import type { Scheduler } from './job.ts';
import { launchd } from './launchd.ts';
import { systemd } from './systemd.ts';

export const schedulers: Record<SchedulerName, Scheduler> = { launchd, systemd, cron };
