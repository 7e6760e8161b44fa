// The text of systemd units.
import { type Cadence, marksOf } from './cadence.ts';
import type { Job } from './job.ts';

/** ExecStart is not a shell line: it has quotes, specifiers and variables of its own. */
function quoteArgument(argument: string): string {
  return `"${argument.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
}

function unitSection(job: Job): string {
  return `[Unit]\nDescription=aweek ${job.kind} (${job.projectDir.replaceAll('%', '%%')})\n`;
}

export function serviceUnit(job: Job, cadence?: Cadence): string {
  // The launcher of a tick exits at once, and the default KillMode would end the tick and its workers with it.
  const rest = cadence
    ? 'Type=oneshot\nKillMode=process\n'
    : 'Restart=always\nRestartSec=10\n\n[Install]\nWantedBy=default.target\n';
  // With the default start limit, a burst of wakes would put the unit in a failed state.
  return `${unitSection(job)}StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh ${quoteArgument(job.launcher)}
${rest}`;
}

export function timerUnit(job: Job, cadence: Cadence): string {
  const calendar = cadence.unit === 'hour' ? `${marksOf(cadence).join(',')}:00` : `*:0/${cadence.step}`;
  return `${unitSection(job)}
[Timer]
OnCalendar=${calendar}
AccuracySec=1s
Persistent=true

[Install]
WantedBy=timers.target
`;
}
