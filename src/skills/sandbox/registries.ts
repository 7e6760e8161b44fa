// Where the project's packages come from. aweek knows no registry: each package manager is asked for its own.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hostFrom } from '../../core/access/hosts.ts';
import { SECOND } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { randomSuffix } from '../../files/ids.ts';
import { runProgram } from '../../process/command.ts';

const TIMEOUT_MS = 20 * SECOND;

interface Manager {
  name: string;
  /** The project uses it if it has one of these. */
  files: string[];
  /** Commands that print its settings. Those that fail say nothing. */
  questions: [string, ...string[]][];
  /** The lines of an answer that name a registry, where others hold addresses too. */
  lines?: RegExp;
}

const NPM_REGISTRY = /^ *"?(@\S+:)?registry"? ?[=:].*/gm;

/** A project has one of these, and the first that fits counts. */
const FOR_JAVASCRIPT: Manager[] = [
  { name: 'pnpm', files: ['pnpm-lock.yaml'], questions: [['pnpm', 'config', 'list', '--json']], lines: NPM_REGISTRY },
  {
    name: 'yarn',
    files: ['yarn.lock'],
    // The setting changed its name in version 2.
    questions: [
      ['yarn', 'config', 'get', 'registry'],
      ['yarn', 'config', 'get', 'npmRegistryServer'],
    ],
  },
  // Its JSON leaves out an address that holds a password.
  { name: 'npm', files: ['package.json'], questions: [['npm', 'config', 'list', '--long']], lines: NPM_REGISTRY },
];

const OTHERS: Manager[] = [
  {
    name: 'pip',
    files: ['requirements.txt', 'pyproject.toml', 'setup.py', 'Pipfile'],
    // Only its help shows the index when nothing has set one.
    questions: [
      ['python3', '-I', '-m', 'pip', 'install', '--help'],
      ['python3', '-I', '-m', 'pip', 'config', 'list'],
    ],
    lines: /Package\s+Index\s+\(default:?\s+[^)]+|extra-index-url=.*/g,
  },
  { name: 'go', files: ['go.mod'], questions: [['go', 'env', 'GOPROXY']] },
  { name: 'gem', files: ['Gemfile'], questions: [['gem', 'sources', '--list']] },
];

export interface Registry {
  host: string;
  manager: string;
}

async function ask({ name, questions, lines }: Manager, folder: string, env: Environment): Promise<Registry[]> {
  // A wide screen keeps an address on one line, and a package manager that is not installed yet is not fetched for this.
  const quiet = { ...env, COLUMNS: '500', COREPACK_ENABLE_NETWORK: '0', GOTOOLCHAIN: 'local' };
  const answers = questions.map(async (question) => {
    const request = { folder, env: quiet, mark: `registry-${randomSuffix()}`, timeoutMs: TIMEOUT_MS };
    const result = await runProgram(question, request).catch(() => undefined);
    return result?.exitCode === 0 ? result.stdout : '';
  });
  const text = (await Promise.all(answers)).join('\n');
  const addresses = (lines ? (text.match(lines) ?? []).join('\n') : text).match(/https?:\/\/[^\s"',|)\\]+/g) ?? [];
  return addresses.flatMap((address) => {
    try {
      return { host: hostFrom(address), manager: name };
    } catch {
      // Such as one with a variable that is not set.
      return [];
    }
  });
}

export async function findRegistries(folder: string, env: Environment): Promise<Registry[]> {
  const isUsed = ({ files }: Manager): boolean => files.some((file) => existsSync(join(folder, file)));
  const managers = [...FOR_JAVASCRIPT.filter(isUsed).slice(0, 1), ...OTHERS.filter(isUsed)];
  const found = (await Promise.all(managers.map((manager) => ask(manager, folder, env)))).flat();
  return found.filter(({ host }, at) => found.findIndex((other) => other.host === host) === at);
}
