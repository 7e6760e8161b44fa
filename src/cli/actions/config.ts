import { formatTokens } from '../../core/budget/usage.ts';
import { SECOND } from '../../core/time/instant.ts';
import { checkTimeZone, formatDuration } from '../../core/time/time.ts';
import { settingNamed } from '../../skills/config/operations.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import type { Session } from '../session.ts';
import { bold, dim, type Lines } from '../terminal.ts';
import { parseSeconds, parseTokens, spellTimeSetting } from '../typed.ts';
import { fields, nextStep, paragraph } from '../views/prose.ts';
import { stepLines, warningLines } from '../views/steps.ts';

type Setting = ResultOf<'config', 'show'>['settings'][number];

/** A setting's name ends in its unit. A bare number is in that unit, and the operation reads it. */
function readValue(key: string, typed: string): unknown {
  const text = typed.trim();
  if (text.toLowerCase() === 'default') return null;
  if (key === 'timeZone') return checkTimeZone(text);
  if (key.endsWith('Time')) return spellTimeSetting(text);
  if (key === 'reserveQuota') return text.replace(/ ?%$/, '');
  if (/^\d+$/.test(text)) return text;
  if (key.endsWith('TokenLimit')) return parseTokens(text);
  if (key.endsWith('Sec')) return parseSeconds(text);
  return key.endsWith('Ms') ? parseSeconds(text) * SECOND : text;
}

function shownValue(key: string, value: unknown): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  if (typeof value !== 'number' || value === 0) return String(value ?? 'unset');
  if (key.endsWith('TokenLimit')) return value < 1000 ? String(value) : `${value} (${formatTokens(value)})`;
  const ms = key.endsWith('Sec') ? value * SECOND : key.endsWith('Ms') ? value : undefined;
  return ms ? `${value} (${formatDuration(ms)})` : String(value);
}

function allLines(settings: readonly Setting[]): Lines {
  const rows = settings.map(({ key, value, default: usual }) => {
    const changed = JSON.stringify(value) !== JSON.stringify(usual);
    return [
      key,
      changed ? bold(shownValue(key, value)) : shownValue(key, value),
      changed && usual !== null ? dim(shownValue(key, usual)) : '',
    ];
  });
  return [
    table(['Setting', 'Value', 'Default'], rows, { keep: [0] }),
    '',
    'To see what one means, name it:',
    nextStep('aweek config maxRunSec'),
  ];
}

export async function config(cli: Session, name: string | undefined, typed: string | undefined): Promise<void> {
  const all = await cli.aweek.config.show();
  const setting = name === undefined ? undefined : all.settings.find(({ key }) => key === settingNamed(name));
  if (!setting) return cli.show(all, ({ settings }) => allLines(settings));
  const { key } = setting;
  if (typed === undefined)
    return cli.show(setting, ({ value, default: usual, description }) => [
      bold(key),
      paragraph(`${description}.`),
      fields({ Value: shownValue(key, value), Default: usual !== null && shownValue(key, usual) }),
    ]);

  const value = readValue(key, typed);
  const wanted = shownValue(key, value ?? setting.default);
  const confirmed = await cli.confirm(`This changes ${key} from ${shownValue(key, setting.value)} to ${wanted}.`);
  const result = await cli.progress('Saving', () => cli.aweek.config.edit({ key, value, confirmed }));
  cli.show(result, (change) => [
    paragraph(`${key} is now ${shownValue(key, change.value)}. It was ${shownValue(key, change.previous)}.`),
    change.heartbeat && [stepLines(change.heartbeat.steps), warningLines(change.heartbeat.warnings)],
  ]);
}
