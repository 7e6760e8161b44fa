import { Type } from '@sinclair/typebox';
import { type Config, ConfigFile, DEFAULT_SETTINGS, FORMAT_VERSION } from '../core/config.ts';
import { AweekError, describeError, FileError } from '../core/errors.ts';
import { checkTimeZone } from '../core/time/time.ts';
import { validate } from '../core/validate.ts';
import { exists } from '../files/text-file.ts';
import { adviceOnDamage, START_ANEW } from './advice.ts';
import type { Files, Transaction } from './files.ts';
import { notSetUp } from './project.ts';

export const CONFIG = 'config.json';
const Versioned = Type.Object({ formatVersion: Type.Optional(Type.Number()) });
const configs = new WeakMap<object, Config>();

/** Only today's agents have a slug. */
const AgentOfToday = Type.Object({ slug: Type.String() });

function holdsTodaysAgents(files: Files): boolean {
  return files.list('agents', '.json').some((name) => files.readUnlessDamaged(`agents/${name}.json`, AgentOfToday));
}

/** Whether the folder was written by aweek 0.2, whose config is optional and has no version. */
export function holdsLegacyData(files: Files): boolean {
  const stored = files.read(CONFIG, Versioned);
  const unversioned = stored ? stored.formatVersion === undefined : files.list('agents', '.json').length > 0;
  return unversioned && !holdsTodaysAgents(files);
}

function whyNoFormat(files: Files): AweekError {
  if (holdsLegacyData(files)) {
    const message = `${files.dataDir} has no formatVersion, so it is taken for aweek 0.2's.`;
    return new AweekError('ELEGACY_DATA', message, 'Run `aweek import` to convert it. It makes a backup first.');
  }
  const file = files.path(CONFIG);
  if (files.read(CONFIG, Versioned))
    return new FileError(file, 'has no formatVersion.', `Put "formatVersion": ${FORMAT_VERSION} back into it.`);
  if (!holdsTodaysAgents(files)) return notSetUp(files.dir);
  return new FileError(file, 'is missing.', `Run \`aweek restore\` to bring it back. Or ${START_ANEW}.`);
}

export function isSetUp(files: Files): boolean {
  return exists(files.path(CONFIG)) || holdsLegacyData(files);
}

/** Undefined when config.json is missing, is damaged or names no format. */
export function storedFormat(files: Files): number | undefined {
  return files.readCached(CONFIG, Versioned)?.formatVersion;
}

/** Keeps the settings as they are, since they need not fit today's schema until the last migration. */
export function writeFormat(tx: Transaction, formatVersion: number): void {
  tx.write(CONFIG, Versioned, { ...tx.read(CONFIG, Versioned), formatVersion });
}

/** config.json as it is stored. Refuses a folder that is not a project of this version. */
export function readConfigFile(files: Files): ConfigFile {
  const stored = files.read(CONFIG, Versioned);
  if (stored?.formatVersion === undefined) throw whyNoFormat(files);
  if (stored.formatVersion > FORMAT_VERSION) {
    const message = `${files.dataDir} has format ${stored.formatVersion}, and this aweek reads up to ${FORMAT_VERSION}.`;
    throw new AweekError('ENEWER_FORMAT', message, 'Upgrade aweek.');
  }
  return validate(ConfigFile, stored, (flaw) => new FileError(files.path(CONFIG), flaw, adviceOnDamage(CONFIG)));
}

/** Every setting, with defaults filled in. */
export function readConfig(files: Files): Config {
  const stored = readConfigFile(files);
  let config = configs.get(stored);
  if (!config) {
    const { formatVersion: _, ...settings } = stored;
    try {
      config = { ...DEFAULT_SETTINGS, ...settings, timeZone: checkTimeZone(settings.timeZone) };
    } catch (error) {
      const { message, hint } = describeError(error);
      throw new FileError(files.path(CONFIG), message, hint);
    }
    configs.set(stored, config);
  }
  return config;
}

export function writeConfig(tx: Transaction, settings: Omit<ConfigFile, 'formatVersion'>): void {
  tx.write(CONFIG, ConfigFile, { formatVersion: FORMAT_VERSION, ...settings });
}
