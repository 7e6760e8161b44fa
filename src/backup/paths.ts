// What each path in a snapshot is. A snapshot mirrors the project: `.aweek/…`, and identities such as `.claude/agents/x.md`.
import { basename } from 'node:path';
import { slugFrom } from '../core/agent.ts';
import { MEBIBYTE } from '../files/text-file.ts';

/** The largest file that a snapshot holds. */
export const MAX_FILE = 64 * MEBIBYTE;
export const DATA = '.aweek';
export const CONFIG = `${DATA}/config.json`;
export const PROJECT_IDENTITY = `${DATA}/project.json`;
export const JOB_RECORDS = [`${DATA}/heartbeat/job.json`, `${DATA}/heartbeat/login-service.json`];
/** The rest of that folder changes at every tick, and is worth nothing later. */
export const HEARTBEAT_RECORDS = [...JOB_RECORDS, `${DATA}/heartbeat/chores.json`];

const AGENT = /^\.aweek\/agents\/([a-z0-9-]+)(?:\.json$|\/|$)/;
const WORK = /^\.aweek\/agents\/[^/]+\/(artifacts|transcripts)(\/|$)/;
const EPHEMERAL = /^\.aweek\/(\.|backup-|(cache|latest|outbox|heartbeat|agents\/[^/]+\/cache)(\/|$))/i;
const VITAL =
  /^\.aweek\/(config|channels\/slack\/usage|spend\/former\/[^/]+|agents\/[^/]+(\/routines|\/(runs|weekly-plans)\/[^/]+)?)\.json$/;
const OWNERS_TEXT = /^\.aweek\/(agents\/[^/]+\/(plan\.md|\.env)|(agents\/[^/]+\/)?memory\/[^/]+\.md)$/;

export const agentPath = (slug: string): string => `${DATA}/agents/${slug}`;

/** What a deleted agent spent. */
export const formerPath = (slug: string): string => `${DATA}/spend/former/${slug}.json`;

export const isIdentity = (path: string): boolean => !path.startsWith(`${DATA}/`);

/** Deliverables and transcripts: large, written outside transactions, and in part made by agents. */
export const isWork = (path: string): boolean => WORK.test(path);

/** Written in transactions, and so restored in one. */
export const isRecord = (path: string): boolean => path.endsWith('.json') && !isWork(path) && !isIdentity(path);

/** Locks, caches and the like, which no snapshot holds. */
export const isEphemeral = (path: string): boolean => EPHEMERAL.test(path) && !HEARTBEAT_RECORDS.includes(path);

/** Neither aweek nor the owner removes it, short of deleting its agent. So if it is gone, it is lost. */
export const isVital = (path: string): boolean => VITAL.test(path) || isIdentity(path);

export const isEditedByHand = (path: string): boolean => OWNERS_TEXT.test(path) || isIdentity(path);

export function agentOf(path: string): string | undefined {
  return isIdentity(path) ? slugFrom(basename(path).slice(0, -'.md'.length)) : AGENT.exec(path)?.[1];
}

/** The parts of a project that are looked over one at a time, so that a change costs only its own part. */
export type Section = 'project' | 'identities' | `records-${string}` | `work-${string}`;

export function sectionOf(path: string): Section {
  if (isIdentity(path)) return 'identities';
  const slug = agentOf(path);
  return slug ? `${isWork(path) ? 'work' : 'records'}-${slug}` : 'project';
}
