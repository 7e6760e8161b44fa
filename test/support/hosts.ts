// Environments, built from scratch, in which the real CLIs and the stand-in talk to a scripted model and nothing else.
import { copyFileSync, existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellQuote } from '../../src/core/text/text.ts';

/** `opencode` is 1.x. */
export const ALL_CLIS = ['opencode', 'opencode2', 'claude'] as const;
export type Cli = (typeof ALL_CLIS)[number];
/** For the suites that start a CLI over a hundred times in all. Claude Code starts the fastest, so it is the default. */
export const REAL_HOSTS = (process.env.AWEEK_TEST_CLIS || 'claude').split(',') as readonly Cli[];
if (!REAL_HOSTS.every((name) => ALL_CLIS.includes(name)))
  throw new Error(`AWEEK_TEST_CLIS takes ${ALL_CLIS.join(', ')}, with commas between them.`);
export const HOSTS = [...REAL_HOSTS, 'stand-in'] as const;
export type Host = Cli | 'stand-in';

/** The runner that drives a host. */
export function runnerOf(host: Host): 'opencode' | 'claude' {
  return host.startsWith('opencode') ? 'opencode' : 'claude';
}

const here = dirname(fileURLToPath(import.meta.url));
const packages = join(here, '../hosts/node_modules');

/** To try another version, name its program in AWEEK_TEST_OPENCODE, AWEEK_TEST_OPENCODE2 or AWEEK_TEST_CLAUDE. */
function programOf(cli: Cli): string {
  const pinned = {
    opencode: 'opencode-ai/bin/opencode.exe',
    opencode2: '@opencode/cli/bin/opencode.exe',
    claude: '@anthropic-ai/claude-code/bin/claude.exe',
  };
  return process.env[`AWEEK_TEST_${cli.toUpperCase()}`] ?? join(packages, pinned[cli]);
}

export interface HostOptions {
  /** A scratch folder. It is filled in here, and may be used again to keep its conversations. */
  home: string;
  modelUrl: string;
  /** `token` stands in for a Claude subscription, which reports quota and reset times. The default is `key`. */
  auth?: 'key' | 'token' | 'none';
}

/**
 * The whole environment for a process that runs agents. With a real host, `claude` and one OpenCode are on its PATH.
 * With the stand-in, `claude` is the stand-in and there is no `opencode`.
 */
export function hostEnv(host: Host, { home, modelUrl, auth = 'key' }: HostOptions): Record<string, string> {
  const programs = join(home, 'bin', host);
  // Node's own folder stays off the PATH, because the user's globally installed CLIs live there too.
  install(join(programs, 'node'), [process.execPath]);
  if (host === 'stand-in') install(join(programs, 'claude'), [process.execPath, join(here, 'stand-in.mjs')]);
  else {
    link(join(programs, 'claude'), programOf('claude'));
    link(join(programs, 'opencode'), programOf(host === 'opencode' ? 'opencode' : 'opencode2'));
  }
  prepareOpenCode(home, modelUrl);
  mkdirSync(join(home, 'tmp'), { recursive: true });
  return {
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    PATH: [programs, '/usr/bin', '/bin'].join(delimiter),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ANTHROPIC_BASE_URL: modelUrl,
    ...(auth === 'key' && { ANTHROPIC_API_KEY: 'scripted-key' }),
    ...(auth === 'token' && { CLAUDE_CODE_OAUTH_TOKEN: 'scripted-token' }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    // OpenCode installs a package into every config folder that it finds, a project's included.
    npm_config_offline: 'true',
    npm_config_registry: modelUrl,
  };
}

/**
 * A stand-in's environment in which `claude` finishes at once, with no model. Each launch appends its task's id to `log`,
 * so the file's modification time is that of the last launch.
 */
export function withInstantCli(env: Record<string, string>, log: string): Record<string, string> {
  const programs = join(env.HOME ?? '', 'bin/instant');
  mkdirSync(programs, { recursive: true });
  copyFileSync(join(here, 'stand-in-instant.sh'), join(programs, 'claude'));
  return { ...env, PATH: [programs, env.PATH].join(delimiter), STAND_IN_LOG: log };
}

/** Renamed into place, since a run may be executing the one before. */
function install(path: string, command: string[]): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, `#!/bin/sh\nexec ${command.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
  renameSync(`${path}.new`, path);
}

/** As npm installs a program. */
function link(path: string, program: string): void {
  symlinkSync(program, `${path}.new`);
  renameSync(`${path}.new`, path);
}

function prepareOpenCode(home: string, modelUrl: string): void {
  const folder = join(home, '.config/opencode');
  skipPluginInstall(folder);
  const config = {
    $schema: 'https://opencode.ai/config.json',
    model: 'anthropic/claude-sonnet-4-5',
    enabled_providers: ['anthropic'],
    provider: { anthropic: { options: { baseURL: `${modelUrl}/v1` } } },
  };
  writeFileSync(join(folder, 'opencode.json'), JSON.stringify(config));
}

/** Makes one of OpenCode's config folders, such as a project's `.opencode/`, look as if its install were done. */
export function skipPluginInstall(folder: string): void {
  if (existsSync(join(folder, 'node_modules'))) return;
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '1.19.5' } } } };
  writeFileSync(join(folder, 'package-lock.json'), JSON.stringify(lock));
}

/** Leaves OpenCode one model, `local/<model>`, behind an OpenAI-compatible endpoint. */
export function useCompatibleEndpoint(home: string, modelUrl: string, model: string): void {
  const local = { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${modelUrl}/v1` }, models: { [model]: {} } };
  const config = { enabled_providers: ['local'], provider: { local } };
  writeFileSync(join(home, '.config/opencode/opencode.json'), JSON.stringify(config));
}
