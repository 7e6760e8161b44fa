// Which changes let an agent do more, reach more or spend more unattended.
import { EXCEPT } from '../access/exceptions.ts';
import { parseLimit } from '../access/tool-limits.ts';
import { ACCESS_LEVELS } from '../fields.ts';

type Rule = (from: unknown, to: unknown) => boolean;

const listOf = (value: unknown): string[] => (Array.isArray(value) ? value : []);
const rank = (level: unknown): number => [...ACCESS_LEVELS, 'bypass'].indexOf(String(level ?? 'read'));

const rises: Rule = (from, to) => rank(to) > rank(from);
const gains: Rule = (from, to) => listOf(to).some((item) => !listOf(from).includes(item));
const loses: Rule = (from, to) => gains(to, from);
const turnsOn: Rule = (_, to) => to === true;
/** 0 means no limit, and so does none. */
const lifts: Rule = (from, to) => Boolean(from) && (!to || Number(to) > Number(from));

/** The later of two lines counts, so only more lines at the end, with no exception among them, are sure to hold no less. */
const loosens =
  (isException: (line: string) => boolean): Rule =>
  (from, to) =>
    listOf(from).some((line, at) => listOf(to)[at] !== line) ||
    (listOf(from).length > 0 && listOf(to).slice(listOf(from).length).some(isException));

const RULES = new Map<string, Rule>(
  Object.entries<Rule>({
    access: rises,
    slackChatAccess: rises,
    allow: gains,
    hosts: gains,
    sandboxHosts: gains,
    readPaths: gains,
    trusts: gains,
    fallback: gains,
    deny: loses,
    ask: loosens((pattern) => pattern.startsWith(EXCEPT)),
    toolLimits: loosens((line) => parseLimit(line).effect !== 'deny'),
    // On, it lets read and edit agents run any command. Off, it no longer holds their checks.
    sandbox: (from, to) => from !== undefined || to === true,
    autoApprove: turnsOn,
    autoPullRequest: turnsOn,
    webSearch: turnsOn,
    isolation: (from, to) => from === 'worktree' || to === 'none',
    reviewer: (from, to) => from !== undefined && to === undefined,
    weeklyTokenLimit: (from, to) => to === 0 || lifts(from, to),
    weeklyUsdLimit: lifts,
    taskTokenLimit: lifts,
    tokenLimit: lifts,
    teamTokenLimit: lifts,
    slackWeeklyTokenLimit: lifts,
    reserveQuota: (from, to) => Number(to) < Number(from),
  }),
);

/** For a field whose value changes. */
export function widens(field: string, from: unknown, to: unknown): boolean {
  return RULES.get(field)?.(from, to) ?? false;
}
