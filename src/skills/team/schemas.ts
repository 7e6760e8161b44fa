// The fields of a team's files. They follow from the stored schemas, so a new setting is exported with no change here.
import { type Static, Type } from '@sinclair/typebox';
import { AgentSettings } from '../../core/agent.ts';
import { Settings } from '../../core/config.ts';
import { Exactly, Text } from '../../core/fields.ts';
import type { Team } from '../../core/team/team.ts';
import { routineFields } from '../routines/changes.ts';

/** They hold a secret, or describe one machine or one Slack workspace. No file holds them, and no file changes them. */
export const LOCAL_SETTINGS = [
  'notifyCommand',
  'pingUrl',
  'slackChannel',
  'allowedHosts',
  'heartbeatIntervalSec',
  'desktopNotifications',
  'backupLimitMb',
] as const;

/** Their items may be routines, which a file names and the project knows by id. */
export const RESULT_LISTS = ['notifyResults', 'slackResults'] as const;

export const SettingsFile = Exactly(Type.Partial(Type.Omit(Settings, LOCAL_SETTINGS)).properties);

export const AgentFile = Exactly({
  description: Type.Optional(Type.String({ maxLength: 100_000 })),
  ...Type.Partial(AgentSettings).properties,
});

const { prompt: _, title, when, cron, rrule, every, timeZone, ...otherFields } = routineFields;
export const RoutineFile = Exactly({
  title,
  when,
  cron,
  rrule,
  every,
  timeZone,
  ...otherFields,
  after: Type.Optional(Type.Array(Text(140), { minItems: 1, maxItems: 20 })),
});

export type TeamSettings = Static<typeof SettingsFile>;
/** Without `strategy`, the agent keeps the plan.md that it has. */
export type TeamAgent = Static<typeof AgentFile> & { prompt: string; strategy?: string };
export type TeamRoutine = Static<typeof RoutineFile> & { prompt: string };
export type WholeTeam = Team<TeamSettings, TeamAgent, TeamRoutine>;
