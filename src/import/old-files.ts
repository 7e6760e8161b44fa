// Reading and clearing away the folder of aweek 0.2.
import { basename } from 'node:path';
import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { FileError } from '../core/errors.ts';
import { exists, MEBIBYTE } from '../files/text-file.ts';
import type { Files, Transaction } from '../store/files.ts';
import { agentFolder } from '../store/records/agents.ts';
import { SLACK_CONFIG, SLACK_FOLDER } from '../store/records/slack-settings.ts';
import { storedWeeks } from '../store/records/tasks.ts';
import * as old from './schemas.ts';

const REPLACED = [
  'inbox.json',
  'usage',
  'logs',
  'executions',
  'recurring-tasks.json',
  'notifications.json',
  'alerts',
  'artifacts/manifest.json',
  'monthly-plans',
  'chat',
  'plan-interview.json',
];

export function readOldConfig(files: Files): Static<typeof old.OldConfig> {
  return files.read('config.json', old.OldConfig) ?? {};
}

export function oldRoutinesFile(files: Files, slug: string): string {
  return files.path(`${agentFolder(slug)}/recurring-tasks.json`);
}

export function readOldData(files: Files, slug: string): old.OldData {
  const folder = agentFolder(slug);
  const each = <Schema extends TSchema>(name: string, schema: Schema): Static<Schema>[] =>
    files
      .list(`${folder}/${name}`, '.json')
      .flatMap((file) => files.read(`${folder}/${name}/${file}.json`, schema) ?? []);
  const list = <Schema extends TSchema>(name: string, schema: Schema): Static<Schema>[] =>
    files.read(`${folder}/${name}`, Type.Array(schema)) ?? [];
  const agent = files.read(`${folder}.json`, old.OldAgent) ?? {};
  if ('slug' in agent)
    throw new FileError(
      files.path(`${folder}.json`),
      'is not from aweek 0.2.',
      'Put "formatVersion": 1 back into config.json.',
    );
  return {
    slug,
    agent,
    months: [...(agent.monthlyPlans ?? []), ...each('monthly-plans', old.OldMonth)],
    weeks: storedWeeks(files, slug).map((week) => ({
      tasks: [],
      ...files.read(`${folder}/weekly-plans/${week}.json`, old.OldWeek),
      week,
    })),
    inbox: [...(agent.inbox ?? []), ...list('inbox.json', old.OldMessage)],
    usage: each('usage', UsageList).flat(),
    activity: each('logs', ActivityList).flat(),
    routines: list('recurring-tasks.json', old.OldRoutine),
    notifications: list('notifications.json', old.OldNotification),
    artifacts: list('artifacts/manifest.json', old.OldArtifact),
  };
}
const UsageList = Type.Array(old.OldUsage);
const ActivityList = Type.Array(old.OldActivity);

/** `path` is absolute and may date from before the project was moved. One that cannot be read stays in the backup. */
export function readOldTranscript(files: Files, slug: string, path: string): string | undefined {
  try {
    return files.readText(`${agentFolder(slug)}/executions/${basename(path)}`, 64 * MEBIBYTE);
  } catch {
    return undefined;
  }
}

/** The strategy, `.env`, reviews and deliverables stay where they are. */
export function clearOldData(tx: Transaction, { slug, weeks }: old.OldData): void {
  for (const name of [...REPLACED, ...weeks.map(({ week }) => `weekly-plans/${week}.json`)])
    tx.remove(`${agentFolder(slug)}/${name}`);
}

/** Slack's tokens stay. Returns whether there were any. */
export function clearOldSlack(tx: Transaction): boolean {
  for (const name of ['usage.json', 'threads']) tx.remove(`${SLACK_FOLDER}/${name}`);
  return exists(tx.path(SLACK_CONFIG));
}
