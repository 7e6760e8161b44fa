import { execFile } from 'node:child_process';
import { clip } from '../core/text/text.ts';
import type { Environment } from '../files/environment.ts';
import { findOnPath } from '../process/path.ts';
import type { Channel } from './channel.ts';

// The text travels as arguments, so it can never become AppleScript.
const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

/** Best effort: a server has no desktop, and a late pop-up is worth nothing. */
export const desktop: Channel = async (notification, { config, env }) => {
  if (config.desktopNotifications) await showOnDesktop(notification, env);
};

export async function showOnDesktop({ title, body }: { title: string; body: string }, env: Environment): Promise<void> {
  const onMac = process.platform === 'darwin';
  const program = findOnPath(onMac ? 'osascript' : 'notify-send', env);
  if (!program) return;
  const text = clip(body, 300);
  const args = onMac
    ? [...APPLESCRIPT.flatMap((line) => ['-e', line]), `aweek: ${title}`, text]
    : ['--app-name=aweek', '--', title, text.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;')];
  // cron gives a job no session bus.
  const withBus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=/run/user/${process.getuid?.()}/bus`, ...env };
  await new Promise((resolve) =>
    execFile(program, args, { env: withBus, timeout: 5000, killSignal: 'SIGKILL' }, resolve),
  );
}
