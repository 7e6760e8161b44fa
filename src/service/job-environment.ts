// What a job keeps of the shell that installed it. Only named variables pass, so no secret is ever written down.
import { userInfo } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Environment } from '../runners/runner.ts';
import { homeOf } from '../store/home.ts';
import type { Warning } from './job.ts';

const CARRIED = [
  /^(USER|LOGNAME|SHELL|LANG|LC_ALL|LC_CTYPE)$/,
  /^(XDG_(CONFIG|DATA|STATE|CACHE)_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)$/,
  /^(CLAUDE_CONFIG_DIR|OPENCODE_CONFIG|OPENCODE_CONFIG_DIR|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/,
  // The owner's opt-outs hold for scheduled runs too.
  /^((CLAUDE_CODE|OPENCODE)_DISABLE_[A-Z_]+|DISABLE_(AUTOUPDATER|TELEMETRY|ERROR_REPORTING))$/,
];

/** What a CLI may need to reach its model. An address can hold a password, and is no use without its key. */
const WITHHELD =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|BASE_URL)|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+)|(OPENAI|OPENROUTER|GEMINI)_API_KEY|HTTPS_PROXY)$/i;

export function jobEnvironment(env: Environment): Record<string, string> {
  const names = Object.keys(env).filter((name) => env[name] && CARRIED.some((pattern) => pattern.test(name)));
  const carried = Object.fromEntries(names.sort().map((name) => [name, env[name]]));
  // A relative entry would let a file in the project stand in for a command.
  const path = new Set([...(env.PATH ?? '').split(':').filter(isAbsolute), '/usr/bin', '/bin']);
  const user = env.USER || env.LOGNAME || userInfo().username;
  return { USER: user, ...carried, HOME: homeOf(env), PATH: [...path].join(':') };
}

export function leftBehindWarnings(env: Environment): Warning[] {
  const names = Object.keys(env).filter((name) => env[name] && WITHHELD.test(name));
  if (names.length === 0) return [];
  return [
    {
      message: `Scheduled runs do not get ${names.sort().join(', ')} from this shell, since the job holds no secret.`,
      mend: 'Log the CLI in, or put what an agent needs in .aweek/agents/<slug>/.env. `aweek doctor` shows who is billed.',
    },
  ];
}
