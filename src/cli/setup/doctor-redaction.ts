// What a bug report may say of text that people, agents or other programs wrote. Nothing is cut out of such text, since
// any word of it may be private. It is searched for words from the lists here, and only those are given.
import { constants } from 'node:os';
import { type Config, DEFAULT_SETTINGS, Settings } from '../../core/config.ts';

const DATA_FILES = [
  'config.json',
  'project.json',
  'away.json',
  'routines.json',
  'usage.json',
  'week.json',
  'chores.json',
  'last-tick.json',
  'handed-on.json',
  'plan.md',
  'facts.md',
  'feedback.md',
  '/.env',
  '/weekly-plans/',
  '/runs/',
  '/watchers/',
  '/proposals/',
  '/journal/',
  '/channels/slack/',
];
const CAUSES = [
  'not valid JSON',
  'cannot be read',
  'newer',
  'no aweek project',
  'not on PATH',
  'cannot be used',
  'logged out',
  'None is installed',
  'missing or switched off',
  'moved or copied',
  'is gone',
  'No cron daemon',
  'has not ticked',
  'lacks',
  'invalid_auth',
  'token_revoked',
];

/** The system errors, kinds of data file and common causes that a message names. */
export function cluesIn(message: string): string[] {
  const errors = Object.keys(constants.errno).filter((code) => new RegExp(`\\b${code}\\b`).test(message));
  return [...[...DATA_FILES, ...CAUSES].filter((clue) => message.includes(clue)), ...errors];
}

/** Up to three numbers, without the suffix in which a self-built kernel or program may name its machine. */
export function versionIn(text: string): string | undefined {
  return /^\D*?(\d{1,4}\.\d{1,4}(\.\d{1,6})?)(?![\d.])/.exec(text)?.[1];
}

const FAMILY = 'claude|sonnet|opus|haiku|gpt|gemini|grok|llama|qwen|deepseek|mistral|kimi|glm';
const PUBLIC_MODEL = new RegExp(`\\b(${FAMILY})(-(${FAMILY}|mini|nano|pro|flash|codex)\\b|[-.]\\d{1,2}(?!\\d))*`);

/** A model's name can hold an account's number or a company's gateway, so only a public family and version are kept. */
export function publicModelName(model: string | undefined): string {
  return model === undefined ? 'default' : (PUBLIC_MODEL.exec(model)?.[0] ?? 'other');
}

/** The settings that are not at their default. Of one that holds free text, it says only that it is set. */
export function changedSettings(config: Config): Record<string, string> {
  const defaults: Partial<Config> = DEFAULT_SETTINGS;
  const shown = (key: keyof Config): string => {
    if (key === 'model') return publicModelName(config.model);
    const value = config[key];
    const isOwnWord = 'enum' in Settings.properties[key] || ['timeZone', 'planningTime', 'digestTime'].includes(key);
    return typeof value === 'number' || typeof value === 'boolean' || isOwnWord ? String(value) : '(set)';
  };
  const keys = Object.keys(Settings.properties) as (keyof Config)[];
  const changed = keys.filter((key) => JSON.stringify(config[key]) !== JSON.stringify(defaults[key]));
  return Object.fromEntries(changed.map((key) => [key, shown(key)]));
}
