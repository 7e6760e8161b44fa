import { type TSchema, Type } from '@sinclair/typebox';
import { type Config, DEFAULT_SETTINGS, Settings } from '../core/config.ts';
import { invalidInput } from '../core/errors.ts';
import { Text } from '../core/fields.ts';
import { checkTimeZone, currentWeekKey } from '../core/time.ts';
import { didYouMean } from '../core/validate.ts';
import { mapAgents } from '../store/agents.ts';
import { readConfig, readConfigFile, writeConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import { readWeek, removeTask, saveTasks, storedWeeks } from '../store/tasks.ts';
import { Confirmed, operation } from './operation.ts';

const KEYS = Object.keys(Settings.properties) as (keyof Config)[];
const BOOLEANS: Record<string, boolean> = { true: true, on: true, yes: true, false: false, off: false, no: false };

function settingNamed(name: string): keyof Config {
  const key = KEYS.find((each) => each.toLowerCase() === name.trim().toLowerCase());
  if (!key)
    throw invalidInput(
      `There is no setting "${name}".${didYouMean(name, KEYS)}`,
      'List the settings with `aweek config`.',
    );
  return key;
}

/** A value typed as text becomes what the setting holds. Anything else is left for the schema to refuse. */
function fromText(schema: TSchema, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (schema.type === 'integer') return /^\d+$/.test(text) ? Number(text) : text;
  if (schema.type === 'boolean') return BOOLEANS[text.toLowerCase()] ?? text;
  if (schema.type === 'array')
    return text
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  return schema.enum || schema === Settings.properties.planningTime ? text.toLowerCase() : text;
}

/** A timed task is filed under its local week, which another zone may see differently. */
function refileTasks(tx: Transaction, timeZone: string): void {
  mapAgents(tx, ({ slug }) => {
    for (const task of storedWeeks(tx, slug).flatMap((week) => readWeek(tx, slug, week).tasks)) {
      const week = task.runAt ? currentWeekKey(timeZone, task.runAt) : task.week;
      if (week === task.week) continue;
      saveTasks(tx, [{ ...task, week }]);
      removeTask(tx, task);
    }
  });
}

export const operations = {
  show: operation({
    summary: 'Shows every setting with its value, default and meaning',
    effect: 'read',
    input: {},
    handler(_, { config, project }) {
      const defaults: Partial<Config> = DEFAULT_SETTINGS;
      const settings = KEYS.map((key) => ({
        key,
        value: config[key] ?? null,
        default: defaults[key] ?? null,
        description: Settings.properties[key].description ?? '',
      }));
      return { projectDir: project.dir, settings };
    },
  }),

  edit: operation({
    summary: 'Changes a setting',
    effect: 'destructive',
    wakes: true,
    input: { key: Text(100), value: Type.Unknown({ description: 'null restores the default' }), confirmed: Confirmed },
    handler(input, { project }) {
      const key = settingNamed(input.key);
      return project.transact((tx) => {
        const previous = readConfig(tx)[key] ?? null;
        let value = fromText(Settings.properties[key], input.value) ?? undefined;
        if (key === 'timeZone') value = checkTimeZone(String(value));
        writeConfig(tx, { ...readConfigFile(tx), [key]: value });
        if (key === 'timeZone' && value !== previous) refileTasks(tx, String(value));
        return { key, previous, value: readConfig(tx)[key] ?? null };
      });
    },
  }),
};
