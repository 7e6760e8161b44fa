import { askCli, versionOf } from '../cli.ts';
import { parseObject } from '../output.ts';
import { findOnPath } from '../path.ts';
import type { Environment, Login } from '../runner.ts';

/** What `claude auth status` prints. */
interface Status {
  loggedIn?: boolean;
  authMethod?: string;
  apiProvider?: string;
  apiKeySource?: string;
  email?: string;
  subscriptionType?: string;
}

export async function checkLogin(env: Environment, folder: string): Promise<Login> {
  const path = findOnPath('claude', env);
  const nobody = { loggedIn: false, billed: 'nobody', reportsQuota: false };
  if (!path) return nobody;
  const [version, { stdout }] = await Promise.all([
    versionOf(path, env, folder),
    askCli([path, 'auth', 'status'], env, folder),
  ]);
  const status = parseObject<Status>(stdout.trim());
  return { path, version, ...(status?.loggedIn ? { loggedIn: true, ...billing(status) } : nobody) };
}

/** Without a terminal, Claude Code uses an API key whenever there is one, even beside a subscription. */
function billing(status: Status): Pick<Login, 'billed' | 'reportsQuota'> {
  const { apiProvider = 'firstParty', apiKeySource, email, subscriptionType } = status;
  if (apiProvider !== 'firstParty') return { billed: `your ${apiProvider} account`, reportsQuota: false };
  if (apiKeySource) return { billed: `the API key from ${apiKeySource}`, reportsQuota: false };
  const plan = subscriptionType ? `Claude ${subscriptionType}` : 'Claude';
  return {
    billed: `the ${plan} subscription ${email ? `of ${email}` : 'behind the token in use'}`,
    reportsQuota: true,
  };
}
