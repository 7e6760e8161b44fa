// What a job keeps of the shell that installed it. Settings are carried. Secrets are never written down, only named.
import { userInfo } from 'node:os';
import { isAbsolute } from 'node:path';
import { secretsIn } from '../core/secrets/rule.ts';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';
import { isRunnerVariable } from '../runners/descriptions.ts';
import type { Warning } from './job.ts';

const SETTINGS = [
  /^(USER|LOGNAME|SHELL|LANG|LC_ALL|LC_CTYPE|EMAIL|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_SSH_COMMAND|GH_HOST)$/,
  /^(XDG_(CONFIG|DATA|STATE|CACHE)_HOME|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK)$/,
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|DO_NOT_TRACK)$/,
  /^(https?|all|no)_proxy$/i,
  // Where and as whom a provider is reached.
  /^(AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML|VERTEX|OLLAMA|OPENAI|CLOUDFLARE)_/,
  // Where toolchains live.
  /^((JAVA|CARGO|RUSTUP|VOLTA|PNPM|ANDROID)_HOME|(NVM|ASDF|ASDF_DATA|MISE_DATA)_DIR|(PYENV|RBENV|DOTNET)_ROOT|GO(PATH|ROOT))$/,
];

/** Any key, and the tokens of the tools that agents use most and of the providers that OpenCode knows. */
const OTHER_KEY =
  /(_|API)KEY$|^(GH|GITHUB|GITLAB|NPM)_TOKEN$|^(BAILING|CLARIFAI|DATABRICKS|DIGITALOCEAN|FRIENDLI|MODAL|NEON|SNOWFLAKE)_(\w+_)?(TOKEN|PAT)$/;
/** Without its key, such an address would be sent the CLI's own login instead. */
const MODEL_ADDRESS = /_BASE_URL$/;

const isSetting = (name: string): boolean =>
  SETTINGS.some((pattern) => pattern.test(name)) || isRunnerVariable('settings', name);

/** The variables that runs may need and the job does not get. Slack's and aweek's own never reach a run anyway. */
export function withheldFromJob(env: Environment): string[] {
  const names = Object.keys(env).filter(
    (name) => env[name] && !/^(SLACK|AWEEK|npm)_/.test(name) && !isRunnerVariable('session', name),
  );
  const secrets = names.filter((name) =>
    isSetting(name) || isRunnerVariable('credentials', name)
      ? secretsIn({ name, value: env[name] ?? '', isInherited: true }).length > 0
      : OTHER_KEY.test(name),
  );
  const lacksItsKey = (name: string): boolean =>
    MODEL_ADDRESS.test(name) && secrets.some((secret) => secret.split('_')[0] === name.split('_')[0]);
  return [...new Set([...secrets, ...names.filter(lacksItsKey)])].sort();
}

export function jobEnvironment(env: Environment): Record<string, string> {
  const withheld = withheldFromJob(env);
  const names = Object.keys(env).filter(
    (name) => env[name] && isSetting(name) && !withheld.includes(name) && !isRunnerVariable('session', name),
  );
  const carried = Object.fromEntries(names.sort().map((name) => [name, env[name]]));
  // A relative entry would let a file in the project stand in for a command.
  const path = new Set([...(env.PATH ?? '').split(':').filter(isAbsolute), '/usr/bin', '/bin']);
  const user = env.USER || env.LOGNAME || userInfo().username;
  return { USER: user, ...carried, HOME: homeOf(env), PATH: [...path].join(':') };
}

export function leftBehindWarnings(names: readonly string[]): Warning[] {
  if (names.length === 0) return [];
  return [
    {
      message: `Scheduled runs do not get ${names.join(', ')} from this shell, since the job holds no secret.`,
      mend: 'Log the CLI in, or put what an agent needs in .aweek/agents/<slug>/.env. `aweek doctor` shows who is billed.',
    },
  ];
}
