// Where secrets are kept. core/secrets/ says which values are secret, and masks them.
import { FileError } from '../core/errors.ts';
import { formsOf, type Mask, maskOf, type Secrets } from '../core/secrets/mask.ts';
import { type Candidate, secretsToMask } from '../core/secrets/rule.ts';
import { parseEnvFile, valuesInEnvFile } from '../core/text/env-file.ts';
import type { Environment } from '../files/environment.ts';
import { MEBIBYTE, readBytes } from '../files/text-file.ts';
import type { Files } from './files.ts';
import { agentFolder, agentSlugs } from './records/agents.ts';
import { SLACK_CONFIG } from './records/slack-settings.ts';

export type { Mask };

/** The variables in the agent's `.env`. */
export function readAgentEnv(files: Files, slug: string): Record<string, string> {
  const path = `${agentFolder(slug)}/.env`;
  const variables = parseEnvFile(files.readText(path) ?? '', (flaw) => new FileError(files.path(path), flaw));
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** By file, so that a passing read error unmasks nothing. */
const lastRead = new Map<string, string>();

/** A file that is refused for its encoding still holds its secrets. Whatever needs the file reports what is wrong. */
function readLeniently(files: Files, path: string): string {
  const file = files.path(path);
  try {
    lastRead.set(file, (readBytes(file, 2 * MEBIBYTE)?.toString() ?? '').replace(/[\0\uFEFF]|^\uFFFD+/g, ''));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
  }
  return lastRead.get(file) ?? '';
}

/** Every agent's secrets, Slack's and the environment's, since one agent may come upon another's. */
export function readSecrets(files: Files, env: Environment): Secrets {
  const slugs = agentSlugs(files);
  const variables: Candidate[] = [
    ...slugs.flatMap((slug) => valuesInEnvFile(readLeniently(files, `agents/${slug}/.env`))),
    { name: '', value: readLeniently(files, SLACK_CONFIG), isInherited: true },
    ...Object.entries(env).map(([name, value = '']) => ({ name, value, isInherited: true })),
  ];
  return {
    // Masking an agent's name would break paths and commands.
    forms: formsOf(variables.flatMap(secretsToMask).filter((secret) => !slugs.includes(secret))),
    publicValues: variables.flatMap(({ mark, value }) => (mark === 'public' ? value : [])),
  };
}

export function loadMask(files: Files, env: Environment): Mask {
  return maskOf(readSecrets(files, env));
}
