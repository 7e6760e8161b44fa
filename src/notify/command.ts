import { randomSuffix } from '../files/ids.ts';
import { describeExit, runCommand } from '../process/command.ts';
import type { Channel } from './channel.ts';

/** The owner's `notifyCommand`. The event goes to its stdin, never into its command line. */
export const command: Channel = async (notification, delivery) => {
  const { project, config, env } = delivery;
  if (!config.notifyCommand) return;
  const made =
    notification.kind === 'result' && (await (await import('./result-json.ts')).resultJson(notification, delivery));
  const result = await runCommand({
    command: config.notifyCommand,
    folder: project.dir,
    env,
    mark: `notify-${randomSuffix()}`,
    timeoutMs: 30_000,
    stdin: `${JSON.stringify({ ...notification, ...made, projectDir: project.dir })}\n`,
  });
  if (result.exitCode !== 0) throw new Error(`notifyCommand ${describeExit(result)}. ${result.stderr}`.trim());
};
