import { SECOND } from '../../core/time/instant.ts';
import { checkTimeZone } from '../../core/time/time.ts';
import { settingNamed } from '../../skills/config/operations.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { parseSeconds, parseTokens, spellTimeSetting } from '../typed.ts';
import { spellHours } from '../typed-hours.ts';

export type Setting = ResultOf<'config', 'show'>['settings'][number];

export function findSetting(settings: readonly Setting[], name: string): Setting | undefined {
  return settings.find(({ key }) => key === settingNamed(name));
}

/** A setting's name ends in its unit. A bare number is in that unit, and the operation reads it. */
export function readValue(key: string, typed: string): unknown {
  const text = typed.trim();
  if (text.toLowerCase() === 'default') return null;
  if (key === 'timeZone') return checkTimeZone(text);
  if (key.endsWith('Hours')) return /^(off|none)$/i.test(text) ? null : spellHours(text);
  if (key.endsWith('Time')) return spellTimeSetting(text);
  if (key === 'reserveQuota') return text.replace(/ ?%$/, '');
  if (/^\d+$/.test(text)) return text;
  if (key.endsWith('TokenLimit')) return parseTokens(text);
  if (key.endsWith('Sec')) return parseSeconds(text);
  return key.endsWith('Ms') ? parseSeconds(text) * SECOND : text;
}
