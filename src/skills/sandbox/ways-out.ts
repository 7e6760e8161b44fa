import { waysOut } from '../../core/access/reach.ts';
import type { Agent } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import { shellQuote } from '../../core/text/text.ts';
import type { Warning } from '../../service/job.ts';

/** One for each `allow` pattern that lets a command out of the sandbox, with the command that closes it. */
export function wayOutWarnings(agents: readonly Agent[], config: Pick<Config, 'sandbox'>): Warning[] {
  return waysOut(agents, config).map(({ agent, pattern }) => ({
    message: `${agent} may run ${shellQuote(pattern)} outside the sandbox, with all that you can read and reach.`,
    mend: `If it works inside, run \`aweek agent ${agent} --drop ${shellQuote(pattern)}\`.`,
  }));
}
