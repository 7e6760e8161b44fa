import type { Environment } from '../../files/environment.ts';
import { parseObject } from '../../process/output.ts';
import { askCli } from '../cli.ts';
import type { Login } from '../runner.ts';
import { inspectCli } from '../version.ts';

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
  const found = await inspectCli('claude', env, folder);
  const nobody = { ...found, loggedIn: false, billed: 'nobody', reportsQuota: false };
  if (!found || found.unfit) return nobody;
  const status = parseObject<Status>((await askCli([found.path, 'auth', 'status'], env, folder)).stdout.trim());
  return status?.loggedIn ? { ...found, loggedIn: true, ...billing(status) } : nobody;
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
