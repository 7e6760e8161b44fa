import { type Static, type TArray, type TString, Type } from '@sinclair/typebox';
import { Hosts } from './access/hosts.ts';
import { Command, Described, Exactly, Hours, Model, OneOf, RunnerName, Text } from './fields.ts';

export const FORMAT_VERSION = 1;

const whole = (minimum: number, maximum: number, description: string): ReturnType<typeof Type.Integer> =>
  Type.Integer({ minimum, maximum, description, expected: `a whole number from ${minimum} to ${maximum}` });

const whichResults = (where: string): TArray<TString> =>
  Type.Array(Text(128), {
    maxItems: 100,
    description: `The results that go to ${where}: all, changes or none, or a list of agents and routine ids`,
  });

/** Everything that `aweek config` shows and edits. */
export const Settings = Exactly({
  timeZone: Text(64, 'The zone in which days and weeks begin'),
  runner: Described(RunnerName, 'The CLI that runs agents which name none'),
  model: Type.Optional(Described(Model, "The model for agents on the project's runner; unset, the CLI chooses")),
  heartbeatIntervalSec: whole(60, 86_400, 'Seconds between ticks of the installed heartbeat'),
  staleTaskWindowMs: whole(60_000, 604_800_000, 'A timed task later than this is skipped'),
  maxConcurrentRuns: whole(1, 32, "How many agents run side by side on the project's own machine"),
  machineWaitSec: whole(60, 604_800, 'How long a task waits for the machine that has its conversation'),
  maxRunSec: whole(1, 86_400, 'The longest that one run may take'),
  maxSilenceSec: whole(1, 86_400, 'The longest that a run may show no sign of life'),
  commandTimeoutSec: whole(1, 86_400, 'The longest that a gate or verify command may take'),
  teamTokenLimit: whole(0, 1e12, 'Tokens a week for all agents together; 0 means no limit'),
  reserveQuota: whole(0, 100, 'Percent of a subscription that is kept for the owner'),
  workingHours: Type.Optional(Described(Hours, 'When scheduled runs may start; unset, always')),
  quietHours: Type.Optional(Described(Hours, 'When notifications are held back')),
  planningTime: Type.String({
    pattern: '^(off|(mon|tue|wed|thu|fri|sat|sun) ([01]\\d|2[0-3]):[0-5]\\d)$',
    expected: 'a day and time such as "fri 16:00", or "off"',
    description: 'When agents draft next week',
  }),
  digestTime: Type.String({
    pattern: '^(off|([01]\\d|2[0-3]):[0-5]\\d)$',
    expected: 'a time such as "07:00", or "off"',
    description: "When yesterday's digest is sent, and on Monday last week's review",
  }),
  maxDelegationDepth: whole(0, 10, 'How many times work may be delegated'),
  maxDelegationsPerRun: whole(0, 100, 'How many tasks one run may delegate'),
  maxDelegationsPerDay: whole(0, 1000, 'How many tasks one agent may delegate in a day'),
  sandbox: Type.Boolean({ description: 'Let read and edit agents run any command, inside a sandbox' }),
  sandboxHosts: Hosts("Hosts, such as a package registry, that every agent's sandboxed commands may reach"),
  baseBranch: Type.Optional(
    Text(255, 'The branch that isolated work starts from, such as "main" or "origin/main"; unset, HEAD'),
  ),
  worktreeSetup: Type.Optional(Described(Command, 'A command, such as "npm ci", that prepares each new worktree')),
  webSearch: Type.Boolean({ description: 'Turn web search on in a CLI that sends searches to a third party' }),
  desktopNotifications: Type.Boolean({ description: 'Show notifications on the desktop' }),
  notifyCommand: Type.Optional(Described(Command, 'A command that gets each notification as JSON on stdin')),
  notifyResults: whichResults('the notification command'),
  pingUrl: Type.Optional(
    Type.String({
      pattern: '^https?://\\S+$',
      expected: 'an http or https address',
      description: 'Fetched on every tick, for an outside monitor',
    }),
  ),
  retentionDays: whole(1, 3650, 'Days for which transcripts and notifications are kept'),
  backupLimitMb: whole(1, 1_000_000, "Megabytes that the project's snapshots may take; the oldest go first"),
  ignoredSubagentPrefixes: Type.Array(Text(64), {
    description: "Subagents that discovery leaves out, as plugins' own",
  }),
  allowedHosts: Type.Array(Text(253), { description: 'Host names, beside loopback, that the dashboard answers to' }),
  slackChatAccess: OneOf(['bypass', 'shell', 'edit', 'read'], { description: 'What a Slack chat turn may do' }),
  slackWeeklyTokenLimit: whole(0, 1e12, 'Tokens a week for Slack chat; 0 means no limit'),
  slackChannel: Type.Optional(Text(64, "The channel id that gets notifications; unset, the owner's DM")),
  slackResults: whichResults('Slack'),
});
export type Config = Static<typeof Settings>;

export const DEFAULT_SETTINGS: Omit<Config, 'timeZone' | 'runner'> = {
  heartbeatIntervalSec: 600,
  staleTaskWindowMs: 86_400_000,
  maxConcurrentRuns: 3,
  machineWaitSec: 43_200,
  maxRunSec: 1800,
  maxSilenceSec: 600,
  commandTimeoutSec: 300,
  teamTokenLimit: 0,
  reserveQuota: 0,
  planningTime: 'fri 16:00',
  digestTime: '07:00',
  maxDelegationDepth: 3,
  maxDelegationsPerRun: 5,
  maxDelegationsPerDay: 20,
  sandbox: false,
  sandboxHosts: [],
  webSearch: false,
  desktopNotifications: true,
  notifyResults: [],
  retentionDays: 30,
  backupLimitMb: 1024,
  ignoredSubagentPrefixes: ['oh-my-claudecode-', 'geo-'],
  allowedHosts: [],
  slackChatAccess: 'bypass',
  slackWeeklyTokenLimit: 2_000_000,
  slackResults: ['all'],
};

/** config.json. A setting that is left out has its default. */
export const ConfigFile = Exactly({
  formatVersion: Type.Literal(FORMAT_VERSION),
  ...Type.Partial(Settings).properties,
  timeZone: Settings.properties.timeZone,
  runner: Settings.properties.runner,
});
export type ConfigFile = Static<typeof ConfigFile>;
