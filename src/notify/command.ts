import { randomSuffix } from '../files/ids.ts';
import { runCommand } from '../process/command.ts';
import type { Channel } from './channel.ts';

/** The owner's `notifyCommand`. The event goes to its stdin, never into its command line. */
export const command: Channel = async (notification, { project, config, env }) => {
  if (!config.notifyCommand) return;
  const { exitCode, stderr } = await runCommand({
    command: config.notifyCommand,
    folder: project.dir,
    env,
    mark: `notify-${randomSuffix()}`,
    timeoutMs: 30_000,
    stdin: `${JSON.stringify({ ...notification, projectDir: project.dir })}\n`,
  });
  if (exitCode !== 0)
    throw new Error(`notifyCommand ended with ${exitCode ?? 'a timeout or signal'}. ${stderr}`.trim());
};
