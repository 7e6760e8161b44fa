// Slack's tokens and allowlist: from the environment first, then from a file that people also write by hand.
import { FileError, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../files/text-file.ts';
import type { Files, Transaction } from '../files.ts';

export const SLACK_FOLDER = 'channels/slack';
export const SLACK_CONFIG = `${SLACK_FOLDER}/config.json`;

/** As the file spells them. The environment's names are the same in capitals, after `SLACK_`. */
const KEYS = {
  botToken: 'bot_token',
  appToken: 'app_token',
  signingSecret: 'signing_secret',
  allowedUsers: 'allowed_users',
  apiUrl: 'api_url',
  appId: 'app_id',
  refreshToken: 'refresh_token',
} as const;
type Field = keyof typeof KEYS;
const FIELDS = Object.keys(KEYS) as Field[];

export type SavedSettings = { [Name in Field]?: Name extends 'allowedUsers' ? string[] : string };

export interface SlackSettings extends SavedSettings {
  allowedUsers: string[];
  /** The fields that the environment gave. */
  fromEnvironment: Field[];
  warnings: string[];
}

export const isUserId = (text: string): boolean => /^[UW][A-Z0-9_]+$/.test(text);
export const variableFor = (field: Field): string => `SLACK_${KEYS[field].toUpperCase()}`;

export function splitUserIds(list: string): string[] {
  return [...new Set(list.toUpperCase().split(/[\s,;]+/))].filter(Boolean);
}

/** `bot_token`, `slack_bot_token`, `SLACK_BOT_TOKEN` and `botToken` are one key. */
function fieldNamed(key: string): Field | undefined {
  const bare = key.toLowerCase().replace(/[^a-z]/g, '');
  return FIELDS.find((field) => field.toLowerCase() === bare.replace(/^slack/, ''));
}

function settingsFrom(texts: Iterable<[Field, string]>): SavedSettings {
  const given = [...texts].filter(([field, text]) => text.trim() || field === 'allowedUsers');
  return Object.fromEntries(
    given.map(([field, text]) => [field, field === 'allowedUsers' ? splitUserIds(text) : text.trim()]),
  );
}

function readObject(files: Files): Record<string, unknown> {
  const file = files.path(SLACK_CONFIG);
  const text = files.readText(SLACK_CONFIG)?.trim() || '{}';
  let value: unknown;
  try {
    value = parseJson(text, file);
  } catch {
    // The parser's own message quotes the text, which holds secrets.
    throw new FileError(file, 'is not valid JSON.');
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new FileError(file, 'is not a JSON object.');
  return value as Record<string, unknown>;
}

/** What the file alone holds. Throws when it is malformed. */
export function readSavedSettings(files: Files): SavedSettings {
  const texts = new Map<Field, string>();
  const flaw = (cause: string): FileError => new FileError(files.path(SLACK_CONFIG), cause);
  for (const [key, value] of Object.entries(readObject(files))) {
    const field = fieldNamed(key);
    if (!field || value === null) continue;
    const text = field === 'allowedUsers' && Array.isArray(value) ? value.join() : value;
    if (typeof text !== 'string') throw flaw(`"${key}" must be text in quotes.`);
    if ((texts.get(field) ?? text) !== text) throw flaw(`gives ${KEYS[field]} twice, with different values.`);
    texts.set(field, text);
  }
  return settingsFrom(texts);
}

/** Never throws: a malformed file becomes a warning. */
export function readSlackSettings(files: Files, env: Record<string, string | undefined>): SlackSettings {
  const warnings: string[] = [];
  let saved: SavedSettings = {};
  try {
    saved = readSavedSettings(files);
  } catch (error) {
    warnings.push(`${messageOf(error)} It is passed over.`);
  }
  const given = settingsFrom(
    FIELDS.flatMap((field): [Field, string][] => {
      const text = env[variableFor(field)];
      return text === undefined ? [] : [[field, text]];
    }),
  );
  const settings = { ...saved, ...given };
  const listed = settings.allowedUsers ?? [];
  if (!listed.every(isUserId))
    warnings.push('The allowlist has an entry that is not a member id such as U0123ABCD. It is passed over.');
  const fromEnvironment = Object.keys(given) as Field[];
  return { ...settings, allowedUsers: listed.filter(isUserId), fromEnvironment, warnings };
}

/** Empty text removes a setting. What `changes` leaves out is kept, unknown keys too. A malformed file is refused. */
export function saveSlackSettings(tx: Transaction, changes: SavedSettings): void {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const settings: SavedSettings = { ...readSavedSettings(tx), ...Object.fromEntries(given) };
  const unknown = Object.entries(readObject(tx)).filter(([key]) => !fieldNamed(key));
  const content = Object.fromEntries([
    ...FIELDS.map((field) => [KEYS[field], settings[field] || undefined]),
    ...unknown,
  ]);
  tx.writeText(SLACK_CONFIG, `${JSON.stringify(content, null, 2)}\n`);
}
