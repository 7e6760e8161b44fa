// Compares the project with its latest snapshot, and adds the difference to a draft of the next.
import { closeSync, constants, fstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import type { Config } from '../core/config.ts';
import { AweekError, codeOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { listFolder, MEBIBYTE } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import type { Files } from '../store/files.ts';
import { deletedSince, lastDeletion } from './deletions.ts';
import { type Draft, hashOf } from './draft.ts';
import { type Found, isGitFolder, type Listing, listAgent, listIdentities, listProject, listWork } from './listing.ts';
import { agentOf, agentPath, DATA, formerPath, isVital, isWork, MAX_FILE, type Section } from './paths.ts';
import { isSound } from './soundness.ts';
import { ABSENT, type Index, isUnchanged, locate, type Snapshot, type State, stampFrom } from './state.ts';

/** How many files are watched beside the folders, shared among the sections. The others are looked at once a day. */
const WATCHED_FILES = 800;
const MAX_NAMED = 5;

/** Two writes in one tick of the file system's clock can leave the same times, so a stamp that recent is left empty. */
function settledStamp(stats: Stats | undefined, lookedAt: number): string {
  if (!stats) return ABSENT;
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 15;
  return stats.ctimeMs < lookedAt - tickMs || stats.ctimeMs > Date.now() + tickMs ? stampFrom(stats) : '';
}

/** Opened so that a link or a pipe that an agent has just put in a file's place is refused. */
function readFile(file: string, followLink: boolean): Buffer {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | (followLink ? 0 : constants.O_NOFOLLOW));
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile() || stats.size > MAX_FILE) throw new Error('It changed.');
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

function whyNotCopied({ path, stats }: Found, room: number): string | undefined {
  if (isGitFolder(path)) return 'is a git repository';
  if (!stats.isFile()) return stats.isSymbolicLink() ? 'is a link' : 'is not a plain file';
  if (stats.size > MAX_FILE) return `is larger than ${MAX_FILE / MEBIBYTE} MiB`;
  return stats.size > room ? 'does not fit in backupLimitMb' : undefined;
}

export interface ScanSetting {
  project: Files;
  env: Environment;
  config: Config;
  draft: Draft;
  /** Brought up to date in place. */
  state: State;
  /** Undefined when the section's index is gone or damaged. */
  loadIndex(section: Section): Index | undefined;
}

interface Rules {
  /** How many bytes may be copied. */
  room?: number;
  /** Whether a file that is gone has been lost, by its path. */
  isLoss(path: string): boolean;
  /** Whether a file that is gone stays in the snapshot, though it is no loss to report. */
  keepsGone?(path: string): boolean;
}

export class Scan {
  /** Of each section that was looked over. */
  readonly indexes = new Map<Section, Index>();
  agents: Snapshot['agents'];
  private readonly setting: ScanSetting;
  private hasDeletedAgent = false;
  private slugs: string[] = [];
  /** A time just before the current stats were read. */
  private lookedAt = 0;

  constructor(setting: ScanSetting) {
    this.setting = setting;
    this.agents = { ...setting.state.latest?.agents };
  }

  /** Everything that transactions write. With `thorough`, also the sections whose watched paths show no change. */
  records(thorough: boolean): void {
    const { project, state } = this.setting;
    const wasDeleted = deletedSince(project, this.agents);
    const present = listFolder(project.path('agents')).flatMap((name) => agentOf(`${DATA}/agents/${name}`) ?? []);
    const known = Object.keys(state.sections).flatMap((section) => /^records-(.+)/.exec(section)?.[1] ?? []);
    this.slugs = [...new Set([...present, ...known])];
    // A restore that brings a deleted agent back takes away the record of its spend, which its runs hold again.
    const isTeamsLoss = (path: string): boolean => isVital(path) && !present.some((slug) => path === formerPath(slug));
    if (this.isDue('project', thorough)) this.update('project', listProject(project.dir), { isLoss: isTeamsLoss });
    for (const slug of this.slugs) {
      const section = `records-${slug}` as const;
      const deleted = wasDeleted(slug);
      this.hasDeletedAgent ||= deleted;
      if (!this.isDue(section, thorough || deleted)) continue;
      const isLoss = (path: string): boolean => !deleted && isVital(path);
      const index = this.update(section, listAgent(project.dir, slug), { isLoss });
      if (index[`${agentPath(slug)}.json`]) this.agents[slug] = lastDeletion(project, slug);
      else delete this.agents[slug];
    }
  }

  /** Deliverables, transcripts and identities. Call it after `records`, and never under the write lock. */
  rest(thorough: boolean): void {
    const { project, env, config, state } = this.setting;
    for (const slug of this.slugs) {
      const section = `work-${slug}` as const;
      if (!this.isDue(section, thorough)) continue;
      // aweek removes neither of the two folders, short of deleting the agent.
      const keepsGone = (path: string): boolean =>
        Object.hasOwn(this.agents, slug) &&
        (Boolean(state.sections[`records-${slug}`]?.lost) ||
          !statsOf(locate(project.dir, path.split('/', 4).join('/'))));
      this.update(section, listWork(project.dir, slug), {
        room: this.roomFor(section),
        isLoss: () => false,
        keepsGone,
      });
    }
    if (!this.isDue('identities', thorough || this.hasDeletedAgent)) return;
    const slugs = Object.keys(this.agents);
    const listing = listIdentities(project, env, config, slugs);
    const found = new Map(listing.files.map(({ path, source = path }) => [agentOf(path) ?? '', source]));
    const isLoss = (path: string): boolean => slugs.includes(agentOf(path) ?? '') && !found.has(agentOf(path) ?? '');
    this.update('identities', listing, { isLoss });
    const stillHired = Object.entries(state.identities).filter(([slug]) => slugs.includes(slug));
    state.identities = Object.fromEntries([...stillHired, ...found]);
  }

  private isDue(section: Section, thorough: boolean): boolean {
    const { project, state } = this.setting;
    this.lookedAt = Date.now();
    return thorough || !isUnchanged(project.dir, state.sections[section]);
  }

  /** Half of the limit goes to whoever needs it first, and half in equal shares, which no other agent can take. */
  private roomFor(section: Section): number {
    const half = (this.setting.config.backupLimitMb * MEBIBYTE) / 2;
    const others = Object.entries(this.setting.state.sections).filter(([other]) => other !== section);
    return Math.max(half / this.slugs.length, half - others.reduce((sum, [, each]) => sum + (each?.bytes ?? 0), 0));
  }

  private update(section: Section, listing: Listing, { room = Infinity, isLoss, keepsGone }: Rules): Index {
    const { draft, state, loadIndex } = this.setting;
    const before = this.indexes.get(section) ?? (state.sections[section] ? loadIndex(section) : {});
    if (!before) throw new AweekError('EBAD_INDEX', `The index of ${section} is damaged.`, 'Try again.');
    const index: Index = {};
    const lost: string[] = [];
    const leftOut = listing.partial.map((folder) => `${folder} holds more than could be listed`);
    let bytes = 0;
    for (const file of listing.files) {
      const { path } = file;
      const outcome = whyNotCopied(file, room - bytes) ?? this.copy(file, before[path]);
      if (outcome === 'is damaged') lost.push(path);
      else if (typeof outcome === 'string') leftOut.push(`${path} ${outcome}`);
      const entry = typeof outcome === 'string' ? !isWork(path) && before[path] : outcome;
      if (!entry) continue;
      index[path] = entry;
      bytes += entry.size;
    }

    const gone = Object.entries(before).filter(([path]) => !index[path]);
    const unlisted = listing.partial.some((folder) => !isWork(folder));
    const vanished = unlisted ? [] : gone.map(([path]) => path).filter(isLoss);
    // Whatever took a vital file most likely took the others too.
    const keepsAll = unlisted || (vanished.length > 0 && section !== 'identities');
    for (const [path, entry] of gone) {
      if (keepsAll || vanished.includes(path) || keepsGone?.(path)) index[path] = entry;
      else draft.remove(path);
    }
    lost.push(...vanished);

    if (leftOut.length > MAX_NAMED)
      leftOut.splice(MAX_NAMED, Infinity, `${leftOut.length - MAX_NAMED} more beside these`);
    const orNone = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
    state.sections[section] = { watched: this.watch(listing), bytes, lost: orNone(lost), leftOut: orNone(leftOut) };
    this.indexes.set(section, index);
    return index;
  }

  /** The file as the draft now holds it, or why it does not. Damage never takes the place of a sound version. */
  private copy({ path, source = path, stats }: Found, before: Index[string] | undefined): Index[string] | string {
    if (before?.stamp === stampFrom(stats)) return before;
    const stamp = settledStamp(stats, this.lookedAt);
    let bytes: Buffer;
    try {
      bytes = readFile(locate(this.setting.project.dir, source), !isWork(path));
    } catch (error) {
      return `cannot be read (${codeOf(error) ?? 'it changed'})`;
    }
    const [hash, executable] = [hashOf(bytes), (stats.mode & 0o100) !== 0 || undefined];
    if (hash !== before?.hash || executable !== before.executable) {
      if (before && !isSound(path, bytes)) return 'is damaged';
      this.setting.draft.put(path, bytes, executable, hash);
    }
    return { stamp, hash, size: bytes.length, executable };
  }

  private watch({ landmarks, recent }: Listing): Record<string, string> {
    const share = Math.floor(WATCHED_FILES / (2 * this.slugs.length + 1));
    const newest = recent.filter(({ stats }) => !stats.isSymbolicLink()).slice(0, share);
    const watched = [...landmarks, ...newest.map(({ path, stats }) => [path, stats] as const)];
    return Object.fromEntries(watched.map(([path, stats]) => [path, settledStamp(stats, this.lookedAt)]));
  }
}
