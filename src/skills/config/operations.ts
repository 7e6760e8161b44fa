import { type TSchema, Type } from '@sinclair/typebox';
import { hostFrom } from '../../core/access/hosts.ts';
import { type Config, DEFAULT_SETTINGS, Settings } from '../../core/config.ts';
import { AweekError, describeError, invalidInput } from '../../core/errors.ts';
import { Text } from '../../core/fields.ts';
import { checkTimeZone, currentWeekKey } from '../../core/time/time.ts';
import { didYouMean } from '../../core/validate.ts';
import type { InstallReport } from '../../service/install.ts';
import { installedHeartbeat } from '../../service/installed.ts';
import { systemZone, thisHost } from '../../service/this-machine.ts';
import { readConfig, readConfigFile, writeConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { markBudgetWeek } from '../../store/records/budget-week.ts';
import { readWeek, removeTask, saveTasks, storedWeeks } from '../../store/records/tasks.ts';
import { checkModel } from '../hire/hiring.ts';
import { Confirmed, type Context, operation } from '../operation.ts';
import { turnedOnWarnings } from '../sandbox/warnings.ts';

const KEYS = Object.keys(Settings.properties) as (keyof Config)[];
const BOOLEANS: Record<string, boolean> = { true: true, on: true, yes: true, false: false, off: false, no: false };

export function settingNamed(name: string): keyof Config {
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
  return schema.enum || schema.pattern?.startsWith('^(off|') ? text.toLowerCase() : text;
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

type Value = NonNullable<Config[keyof Config]> | null;

export function changeSetting(
  tx: Transaction,
  key: keyof Config,
  given: unknown,
): { key: keyof Config; previous: Value; value: Value } {
  const previous = readConfig(tx)[key] ?? null;
  let value = fromText(Settings.properties[key], given) ?? undefined;
  if (key === 'timeZone') {
    if (value === undefined)
      throw invalidInput('timeZone has no default.', `Name a zone, such as this system's: ${systemZone()}.`);
    value = checkTimeZone(String(value));
    markBudgetWeek(tx, String(previous), Date.now());
  }
  if (key === 'model' && typeof value === 'string') checkModel(readConfig(tx).runner, value);
  if (key === 'sandboxHosts' && Array.isArray(value)) value = [...new Set(value.map((host) => hostFrom(String(host))))];
  const settings = { ...readConfigFile(tx), [key]: value };
  // Left in as undefined, it would hide its default for the rest of this transaction.
  if (value === undefined) delete settings[key];
  writeConfig(tx, settings);
  if (key === 'timeZone' && value !== previous) refileTasks(tx, String(value));
  return { key, previous, value: readConfig(tx)[key] ?? null };
}

/** The job keeps its own environment, which the dashboard or a host's shell may not share. */
async function rotateHeartbeat({ project, config }: Context): Promise<InstallReport | undefined> {
  const job = installedHeartbeat(project.dir);
  if (!job) return undefined;
  const { installHeartbeat } = await import('../../service/install.ts');
  try {
    return await installHeartbeat(
      project.dir,
      { ...thisHost(job.env), withheld: job.withheld },
      { intervalSec: config.heartbeatIntervalSec },
    );
  } catch (error) {
    const { code, message } = describeError(error);
    const cause = `The setting is saved, but the heartbeat could not be replaced: ${message}`;
    throw new AweekError(code, cause, 'Fix that, then run `aweek service install`.');
  }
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
    async handler(input, context) {
      const key = settingNamed(input.key);
      const change = context.project.transact((tx) => changeSetting(tx, key, input.value));
      const heartbeat = key === 'heartbeatIntervalSec' ? await rotateHeartbeat(context) : undefined;
      const isTurnedOn = key === 'sandbox' && change.value;
      const warnings = isTurnedOn
        ? await turnedOnWarnings(mapAgents(context.project, (agent) => agent).results, context)
        : [];
      return { ...change, heartbeat, warnings };
    },
  }),
};
