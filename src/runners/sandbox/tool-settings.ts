// What ordinary tools need inside: the owner's settings for them without the logins, and caches that they can write.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { secretsIn } from '../../core/secrets/rule.ts';
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { configHome, homeOf } from '../../files/home.ts';
import { readTextFile } from '../../files/text-file.ts';
import type { GitSetting } from './repository.ts';

export interface ToolSettings {
  env: Environment;
  setUp: string[];
  /** Files outside that the settings name. */
  certificates: string[];
}

const LOGIN_IN_ADDRESS = /(?<=\bhttps?:\/\/)[^\s/"']*@/g;
/** A name counts at the start of a line or in an inline table. What comes before a colon is npm's scope or host. */
const LOGIN_LINE =
  /^(?:[^=\n]*|.*[{,][ \t]*[\w"'-]*)(auth|token|passw|secret|credential|helper|extraheader|\bkey|client.cert)[^=:\n]*=.*$/gim;
/** A line that only names a variable gives nothing away, and lets the agent's own `.env` log in. */
const NAMES_A_VARIABLE = /=\s*"?\$\{\w+\}"?\s*$/;
/** The sandbox has its own proxy and caches. */
const REPLACED_LINE = /^\s*(https?[-_]proxy|(no)?proxy|cache|cache-dir|store-dir|logs-dir)\s*=.*$/gim;
const CERTIFICATE_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'PIP_CERT',
];
const GIT_SECTIONS = /^(user|author|committer|core|init|filter|diff|merge|pull|rebase|safe|lfs)\./;
/** Their files and keys are out of reach, and their helpers would outlive the command. */
const GIT_OVERRIDES = {
  'commit.gpgSign': 'false',
  'tag.gpgSign': 'false',
  'core.fsmonitor': 'false',
  'core.splitIndex': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

/** Empty for a file that is missing, or cannot be read. */
export function textOf(file: string): string {
  try {
    return readTextFile(file) ?? '';
  } catch {
    return '';
  }
}

/** For files of `name = value` lines. */
export function withoutLogins(text: string): string {
  return text.replace(LOGIN_IN_ADDRESS, '').replace(LOGIN_LINE, (line) => (NAMES_A_VARIABLE.test(line) ? line : ''));
}

/** For JSON. */
export function withoutKeys(text: string): string {
  return text.replace(/("([\w-]+)"\s*:\s*)"((?:\\.|[^"\\])*)"/g, (field, start: string, name: string, value: string) =>
    !/^\$?\{.*\}$/.test(value) && secretsIn({ name, value, isInherited: true }).length > 0
      ? `${start}"[secret]"`
      : field,
  );
}

function gitConfig(settings: readonly GitSetting[], excludesFile: string): string {
  const kept = settings.filter(
    ({ scope, name, value }) =>
      scope === 'global' &&
      GIT_SECTIONS.test(name) &&
      !/^core\.(sshcommand|askpass|editor|pager|hookspath)$/.test(name) &&
      secretsIn({ name, value, isInherited: true }).length === 0,
  );
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return [...kept, { name: 'core.excludesFile', value: excludesFile }]
    .map(({ name, value }) => {
      const [, section, subsection, key] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(name) ?? [];
      return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n${key} = ${quoted(value)}\n`;
    })
    .join('');
}

/** Writes the settings into `folder`, which commands can read. `cache` is theirs to write, and nobody else's to use. */
export function toolSettings(
  env: Environment,
  gitSettings: readonly GitSetting[],
  { folder, cache }: { folder: string; cache: string },
): ToolSettings {
  const home = homeOf(env);
  mkdirSync(folder);
  const keep = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const cleaned = (...files: (string | undefined)[]): string =>
    withoutLogins(files.map((file) => textOf(file ?? '')).find(Boolean) ?? '').replace(REPLACED_LINE, '');
  const npm = cleaned(env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, join(home, '.npmrc'));
  const pip = cleaned(env.PIP_CONFIG_FILE, join(configHome(env), 'pip/pip.conf'), join(home, '.pip/pip.conf'));
  const cargoHome = env.CARGO_HOME || join(home, '.cargo');
  const cargo = cleaned(join(cargoHome, 'config.toml'), join(cargoHome, 'config'));
  const excludes = gitSettings.findLast(({ scope, name }) => scope === 'global' && name === 'core.excludesfile');
  const ignored = textOf(excludes?.value.replace(/^~/, () => home) ?? join(configHome(env), 'git/ignore'));
  const overrides = Object.entries(GIT_OVERRIDES).flatMap(([name, value], at) => [
    [`GIT_CONFIG_KEY_${at}`, name],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  const caches = {
    XDG_CACHE_HOME: '',
    XDG_STATE_HOME: 'state',
    npm_config_cache: 'npm',
    PNPM_HOME: 'pnpm',
    YARN_CACHE_FOLDER: 'yarn',
    YARN_GLOBAL_FOLDER: 'yarn-berry',
    BUN_INSTALL_CACHE_DIR: 'bun',
    DENO_DIR: 'deno',
    PIP_CACHE_DIR: 'pip',
    UV_CACHE_DIR: 'uv',
    CARGO_HOME: 'cargo',
    GOCACHE: 'go-build',
    GOMODCACHE: 'go-modules',
    GOPATH: 'go',
    GRADLE_USER_HOME: 'gradle',
  };
  const named = [...`${npm}\n${pip}\n${cargo}`.matchAll(/^\s*(?:cafile|cert|cainfo)\s*=\s*"?([^"\n]+)/gm)];
  return {
    env: {
      ...Object.fromEntries(Object.entries(caches).map(([name, path]) => [name, join(cache, path)])),
      NPM_CONFIG_CACHE: undefined,
      NPM_CONFIG_USERCONFIG: undefined,
      npm_config_userconfig: keep('npmrc', npm),
      npm_config_update_notifier: 'false',
      PIP_CONFIG_FILE: keep('pip.conf', pip),
      GIT_CONFIG_GLOBAL: keep('gitconfig', gitConfig(gitSettings, keep('gitignore', ignored))),
      ...Object.fromEntries(overrides),
      GIT_CONFIG_COUNT: String(overrides.length / 2),
      GIT_OPTIONAL_LOCKS: '0',
      // Node's own fetch ignores the proxy without this. With it, Node 22 prints a warning at every start.
      ...(Number.parseInt(process.versions.node, 10) >= 24 && { NODE_USE_ENV_PROXY: '1' }),
      // Root may give no file away inside, and tar would fail trying.
      ...(process.getuid?.() === 0 && { TAR_OPTIONS: '--no-same-owner' }),
    },
    // Cargo reads its settings only from the folder that it writes. That folder is the commands', so they make the link.
    setUp: cargo
      ? [
          `[ -f "$CARGO_HOME/config.toml" ] || { mkdir -p "$CARGO_HOME" && ln -sf ${shellQuote(keep('cargo.toml', cargo))} "$CARGO_HOME/config.toml"; }`,
        ]
      : [],
    certificates: [
      ...CERTIFICATE_VARIABLES.flatMap((name) => env[name] || []),
      ...named.map(([, path = '']) => path.trim()),
    ],
  };
}
