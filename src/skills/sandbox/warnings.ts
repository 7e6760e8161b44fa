import { waysOut } from '../../core/access/reach.ts';
import type { Agent } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import type { Warning } from '../../service/job.ts';
import type { Context } from '../operation.ts';

/** One for each `allow` pattern that lets a command out of the sandbox, with the command that closes it. */
export function wayOutWarnings(agents: readonly Agent[], config: Pick<Config, 'sandbox'>): Warning[] {
  return waysOut(agents, config).map(({ agent, pattern }) => ({
    message: `${agent} may run ${shellQuote(pattern)} outside the sandbox, with all that you can read and reach.`,
    mend: `If it works inside, run \`aweek agent ${agent} --drop ${shellQuote(pattern)}\`.`,
  }));
}

/** Empty if a command can run in the sandbox. */
export async function troubleWarnings(env: Environment): Promise<Warning[]> {
  const trouble = await (await import('../../process/sandbox/check.ts')).checkSandbox(env);
  const message = `The sandbox cannot start here, so a command that needs it is refused. ${trouble?.problem}`;
  return trouble ? [{ message, mend: trouble.fix }] : [];
}

/** For a change that turns the sandbox on for these agents. */
export async function turnedOnWarnings(agents: readonly Agent[], { config, env }: Context): Promise<Warning[]> {
  return [...(await troubleWarnings(env)), ...wayOutWarnings(agents, config)];
}
