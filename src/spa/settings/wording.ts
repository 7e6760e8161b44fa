// Settings in the owner's words. A setting's key shows only in the command that changes it.
import type { Config } from '../../core/config.ts';
import { HOUR, MINUTE, SECOND } from '../../core/time/instant.ts';

export const GROUPS = [
  'Schedule',
  'Runs',
  'Budget',
  'Delegation',
  'Sandbox',
  'Notifications',
  'Slack',
  'Other',
] as const;

type Wording = [group: (typeof GROUPS)[number], title: string, amount?: (value: number) => string];

/** Never rounded, since the command beside it has the exact number. */
function duration(ms: number): string {
  if (ms % HOUR === 0) return `${ms / HOUR} h`;
  return ms % MINUTE === 0 ? `${ms / MINUTE} min` : `${ms / SECOND} s`;
}

const counted = (value: number, unit: string): string => `${value.toLocaleString('en-US')} ${unit}`;
const seconds = (value: number): string => duration(value * SECOND);
const tokens = (value: number): string => (value === 0 ? 'no limit' : counted(value, 'tokens'));

/** The type check fails until a new setting is here. */
export const WORDING: Record<keyof Config, Wording> = {
  timeZone: ['Schedule', 'Time zone'],
  heartbeatIntervalSec: ['Schedule', 'Heartbeat interval', seconds],
  staleTaskWindowMs: ['Schedule', 'Skip late tasks after', duration],
  workingHours: ['Schedule', 'Working hours'],
  planningTime: ['Schedule', 'Planning time'],
  runner: ['Runs', 'Runner'],
  model: ['Runs', 'Model'],
  maxConcurrentRuns: ['Runs', 'Runs at once'],
  machineWaitSec: ['Runs', "Wait for a task's machine", seconds],
  maxRunSec: ['Runs', 'Time limit of a run', seconds],
  maxSilenceSec: ['Runs', 'Longest silence', seconds],
  commandTimeoutSec: ['Runs', 'Time limit of a gate or check', seconds],
  baseBranch: ['Runs', 'Base branch'],
  worktreeSetup: ['Runs', 'Worktree setup'],
  webSearch: ['Runs', 'Web search'],
  teamTokenLimit: ['Budget', "The team's weekly limit", tokens],
  reserveQuota: ['Budget', 'Subscription reserve', (value) => `${value}%`],
  maxDelegationDepth: ['Delegation', 'Longest chain'],
  maxDelegationsPerRun: ['Delegation', 'Tasks from one run'],
  maxDelegationsPerDay: ['Delegation', 'Tasks in a day'],
  sandbox: ['Sandbox', 'Commands in a sandbox'],
  sandboxHosts: ['Sandbox', 'Reachable hosts'],
  quietHours: ['Notifications', 'Quiet hours'],
  digestTime: ['Notifications', 'Digest time'],
  desktopNotifications: ['Notifications', 'Desktop notifications'],
  notifyCommand: ['Notifications', 'Notification command'],
  notifyResults: ['Notifications', 'Results for that command'],
  pingUrl: ['Notifications', "Monitor's address"],
  slackChatAccess: ['Slack', 'Access of a chat'],
  slackWeeklyTokenLimit: ['Slack', "Chat's weekly limit", tokens],
  slackChannel: ['Slack', 'Channel'],
  slackResults: ['Slack', 'Results in Slack'],
  retentionDays: ['Other', 'Keep transcripts for', (value) => counted(value, value === 1 ? 'day' : 'days')],
  backupLimitMb: ['Other', 'Room for backups', (value) => counted(value, 'MB')],
  ignoredSubagentPrefixes: ['Other', 'Ignored subagents'],
  allowedHosts: ['Other', "The dashboard's host names"],
};

/** Empty for a setting that has no value. */
export function formatSetting(key: keyof Config, value: unknown): string {
  const [, , amount = String] = WORDING[key];
  if (typeof value === 'number') return amount(value);
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return Array.isArray(value) ? value.join(', ') || 'none' : String(value ?? '');
}
