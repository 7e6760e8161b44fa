// Which changes let an agent do more, reach more or spend more unattended.
import { EXCEPT } from '../access/exceptions.ts';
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

/** The later of two patterns counts, so only more patterns at the end are sure to ask no less. */
const asksLess: Rule = (from, to) =>
  listOf(from).some((pattern, at) => listOf(to)[at] !== pattern) ||
  (listOf(from).length > 0 &&
    listOf(to).some((pattern, at) => at >= listOf(from).length && pattern.startsWith(EXCEPT)));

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
    ask: asksLess,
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
