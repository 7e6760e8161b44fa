import { describeVanished, hasAgents, RESTORE, vanishedAbove } from '../../backup/losses.ts';
import type { Environment } from '../../files/environment.ts';
import type { Warning } from '../../service/job.ts';
import type { Files } from '../../store/files.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { requireConfirmation } from '../operation.ts';

/**
 * Beginning again where a team has vanished is rarely what the owner wants. A script may mean it, and a restore still
 * finds the team afterwards, so only a new project in a sub-folder takes a yes: that would hide the old one from there.
 */
export function vanishedTeamWarnings(project: Files, env: Environment, input: { confirmed?: boolean }): Warning[] {
  // With its agents still there, a project has lost only its settings, and goes on.
  const vanished = agentSlugs(project).length === 0 && vanishedAbove(project.dir, env);
  if (!vanished || !hasAgents(vanished.latest)) return [];
  const message = describeVanished(vanished);
  if (vanished.dir !== project.dir)
    requireConfirmation(
      input,
      `${message} \`${RESTORE}\` brings it back, while this sets up another project inside it.`,
    );
  return [{ message, mend: `Run \`${RESTORE}\` in ${vanished.dir} to bring it back.` }];
}
