import { formatTokens } from '../../core/budget/usage.ts';
import { SECOND } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { bold, dim, type Lines } from '../terminal.ts';
import { fields, nextStep, paragraph } from '../views/prose.ts';
import { stepLines, warningLines } from '../views/steps.ts';
import type { Setting } from './values.ts';

export function shownValue(key: string, value: unknown): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  if (typeof value !== 'number' || value === 0) return String(value ?? 'unset');
  if (key.endsWith('TokenLimit')) return value < 1000 ? String(value) : `${value} (${formatTokens(value)})`;
  const ms = key.endsWith('Sec') ? value * SECOND : key.endsWith('Ms') ? value : undefined;
  return ms ? `${value} (${formatDuration(ms)})` : String(value);
}

export function settingTable(settings: readonly Setting[]): Lines {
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

export function settingLines({ key, value, default: usual, description }: Setting): Lines {
  return [
    bold(key),
    paragraph(`${description}.`),
    fields({ Value: shownValue(key, value), Default: usual !== null && shownValue(key, usual) }),
  ];
}

export function changeLines(key: string, { value, previous, heartbeat, warnings }: ResultOf<'config', 'edit'>): Lines {
  return [
    paragraph(`${key} is now ${shownValue(key, value)}. It was ${shownValue(key, previous)}.`),
    heartbeat && [stepLines(heartbeat.steps), warningLines(heartbeat.warnings)],
    warningLines(warnings),
  ];
}
