import { plural } from '../../core/text/text.ts';
import { SECOND, toMs } from '../../core/time/instant.ts';
import { didYouMean } from '../../core/validate.ts';
import { CHOICES } from '../../notify/chosen.ts';
import { CHANNEL_NAMES, type ChannelName, channelLockFile, failureOf, isDue } from '../../notify/outbox.ts';
import { isLocked } from '../../store/locks.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { readOutbox } from '../../store/records/notifications.ts';
import { findRoutine } from '../../store/records/routines.ts';
import type { Context } from '../operation.ts';
import { type Check, warn } from './check.ts';

/** A channel that works has taken a notification by then. */
const USUAL_MS = 2 * SECOND;

const ADVICE: Record<ChannelName, [title: string, fix: string]> = {
  desktop: ['The desktop', 'Turn its pop-ups off with `aweek config desktopNotifications false`.'],
  command: ['notifyCommand', 'See it with `aweek config notifyCommand`, and try it by hand. It has 30 s to end.'],
  slack: ['Slack', 'Check the network, or run `aweek slack-init`.'],
};

/** A mistyped name would otherwise only show as results that never come. */
export function checkChosenResults({ project, config }: Context): Check[] {
  const known = [...CHOICES, ...agentSlugs(project)];
  const checks = (['slackResults', 'notifyResults'] as const).flatMap((key) =>
    config[key]
      .filter((entry) => !known.includes(entry.toLowerCase()) && !findRoutine(project, entry.toLowerCase()))
      .map((entry) =>
        warn(
          'notifications',
          `${key} names "${entry}", which is no agent or routine.${didYouMean(entry, known)}`,
          `Set it again with \`aweek config ${key} --edit\`. \`aweek routines\` gives the routines' ids.`,
        ),
      ),
  );
  if (config.notifyCommand || config.notifyResults.every((entry) => entry.toLowerCase() === 'none')) return checks;
  const message = 'notifyResults chooses results, but there is no notifyCommand to get them.';
  return [...checks, warn('notifications', message, 'Set one with `aweek config notifyCommand --edit`.')];
}

/** Names each channel that has failed to take a notification, or is slow to. */
export function checkChannels({ project, now }: Context): Check[] {
  const outbox = readOutbox(project);
  return CHANNEL_NAMES.flatMap((channel) => {
    const [title, advice] = ADVICE[channel];
    const fix = `${advice} \`aweek notifications\` and \`aweek logs\` show them meanwhile.`;
    const failures = outbox.flatMap((entry) => failureOf(entry, channel) ?? []);
    if (failures.length > 0) {
      const count = plural(failures.length, 'notification');
      const message = `${count} could not be delivered, and will be tried again. ${failures.at(-1)?.message}`;
      return warn('notifications', message, fix);
    }
    const due = outbox.filter((entry) => isDue(entry, channel));
    const late = due.some(({ notification }) => now - toMs(notification.createdAt) > USUAL_MS);
    if (!late || !isLocked(channelLockFile(project, channel))) return [];
    return warn(
      'notifications',
      `${title} is slow to answer, and holds up ${plural(due.length, 'notification')}.`,
      fix,
    );
  });
}
