import { FileError } from '../core/errors.ts';
import { parseEnvFile, type Variable } from '../core/text/env-file.ts';
import type { Files } from './files.ts';
import { agentFolder, mapAgents } from './records/agents.ts';
import { SLACK_CONFIG } from './records/slack-settings.ts';

/** A shorter value, such as `1` or `true`, is a setting. Masking it would garble everything. */
const SHORTEST_SECRET = 6;
const KEY_NAME = /(API_?KEY|ACCESS_KEY|TOKEN|SECRET|SECRET_KEY|PASSWORD)$/i;
/** Nobody listed these as secret, so a plain word such as PGPASSWORD=postgres is left alone. */
const SHORTEST_KEY = 16;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|PW|PHRASE|CREDENTIAL|AUTH(?!OR(?!IZ))|SALT|COOKIE|SESSION/i;
const PLAIN_WORDS = /^(?=.{1,15}$)\p{L}\p{Ll}*([ ./_-]\p{L}\p{Ll}*)*$/u;
const SLACK_TOKEN = String.raw`\b(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{8,}`;
/** These hold aweek's own words, which a `.env` may hold too: AWS_PROFILE=default must not change an account's key. */
const OWN_FIELD = /^(type|kind|next|for|cause|outcome|action|priority|account|model|agent|to|at|runAt|resetsAt|week)$/;

function readVariables(files: Files, slug: string): Variable[] {
  const path = `${agentFolder(slug)}/.env`;
  return parseEnvFile(files.readText(path) ?? '', (flaw) => new FileError(files.path(path), flaw));
}

/** The variables in the agent's `.env`. */
export function readAgentEnv(files: Files, slug: string): Record<string, string> {
  return Object.fromEntries(readVariables(files, slug).map(({ name, value }) => [name, value]));
}

/** Returns a copy of any JSON value with the secrets in its strings replaced. */
export type Mask = <Value>(value: Value) => Value;

function slackSecrets(files: Files, env: Record<string, string | undefined>): string[] {
  const fromEnv = Object.entries(env).filter(([name]) => /^SLACK_.*(TOKEN|SECRET)$/.test(name));
  let saved = '';
  try {
    saved = files.readText(SLACK_CONFIG) ?? '';
  } catch {
    // The bridge reports an unreadable file. Its tokens are still masked by their shape.
  }
  const fromFile = [...saved.matchAll(/(?:token|secret)"\s*:\s*"([^"]+)"/gi)];
  return [...fromEnv, ...fromFile].map(([, value]) => value ?? '');
}

/** Keys that the process itself was given. A run inherits them, and may print them. */
function keysIn(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    KEY_NAME.test(name) && value.length >= SHORTEST_KEY ? value : [],
  );
}

/**
 * An agent's name is no secret, and masking it would break paths and commands. Nor is the work of `author` rewritten
 * over a word such as `production` from another agent's file, which it will have written by chance.
 */
function agentSecrets(files: Files, author?: string): string[] {
  const agents = mapAgents(files, ({ slug }) => ({ slug, variables: readVariables(files, slug) })).results;
  const isSecret = ({ name, value, isPublic }: Variable, holder: string): boolean => {
    const byChance = author !== undefined && author !== holder && PLAIN_WORDS.test(value);
    return !isPublic && (SECRET_NAME.test(name) || !(byChance || agents.some(({ slug }) => slug.includes(value))));
  };
  return agents.flatMap(({ slug, variables }) => variables.flatMap((each) => (isSecret(each, slug) ? each.value : [])));
}

/** Every agent's secrets, Slack's and the environment's keys, since one agent may come upon another's. Longest first. */
export function secretForms(files: Files, env: Record<string, string | undefined>, author?: string): string[] {
  return [...agentSecrets(files, author), ...slackSecrets(files, env), ...keysIn(env)]
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      ...secret.split('\n'),
    ])
    .filter((form) => form.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** Give `author` when the mask is for what one agent has written. */
export function loadMask(files: Files, env: Record<string, string | undefined>, author?: string): Mask {
  return maskOf(secretForms(files, env, author));
}

export function maskOf(forms: readonly string[]): Mask {
  const pattern = new RegExp(
    [...new Set(forms.map((form) => form.replace(/[^\w]/g, '\\$&'))), SLACK_TOKEN].join('|'),
    'g',
  );
  const mask = (value: unknown, isOurs: boolean): unknown => {
    if (typeof value === 'string') return value.replace(pattern, '[secret]');
    if (Array.isArray(value)) return value.map((item) => mask(item, isOurs));
    if (typeof value !== 'object' || value === null) return value;
    // A tool call's `input` is the model's, whatever its fields are called.
    const entries = Object.entries(value).map(([key, item]) =>
      isOurs && OWN_FIELD.test(key)
        ? [key, item]
        : [isOurs ? key : mask(key, false), mask(item, isOurs && key !== 'input')],
    );
    return Object.fromEntries(entries);
  };
  return <Value>(value: Value) => mask(value, true) as Value;
}
