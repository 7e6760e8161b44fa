import type { AgentInfo } from '@opencode/client';
import { EXTRA_PERMISSIONS, mayBeBuiltIn, ownersRuling } from '../../approvals/opencode-rules.ts';
import type { TurnRequest } from '../../runner.ts';
import type { Server } from '../server.ts';
import type { PermissionQuestion } from './plugin.ts';
import { get } from './prepare.ts';

/** Whether the rule that asks is the owner's, as it is taken to be if the rules cannot be read. */
export async function isOwnersAsk(
  server: Server,
  { bounds }: TurnRequest,
  { agent, action, resources }: PermissionQuestion,
): Promise<boolean> {
  if (bounds === 'bypass' || EXTRA_PERMISSIONS.test(action) || action.startsWith('aweek_')) return false;
  if (!resources.every((resource) => mayBeBuiltIn(action, resource))) return true;
  const agents = await get<AgentInfo[]>(server, '/agent').catch((): AgentInfo[] => []);
  const rules = agents
    .find(({ id }) => id === agent)
    ?.permissions.map((rule) => ({ permission: rule.action, pattern: rule.resource, action: rule.effect }));
  return !rules || resources.some((resource) => ownersRuling(rules, action, resource) === 'ask');
}
