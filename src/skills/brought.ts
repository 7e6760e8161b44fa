import type { OwnWork } from '../git/own-work.ts';
import type { IdentityFile } from '../subagents/identity-file.ts';

/** The laptop keeps the server's branches as those of a git remote with this name. */
export const REMOTE = 'aweek-link';

export interface TakenWork {
  /** The top of the owner's checkout. */
  dir: string;
  work: OwnWork;
  /** Warnings that the owner has agreed to. */
  secrets: string[];
}

/** What a call through a link brings along, since the owner's files are on another machine. */
export interface Brought {
  timeZone?: string;
  /** The team's files that the input names. */
  source?: { label: string; texts: [path: string, text: string][]; ignored: string[] };
  /** Those in the owner's checkout and user folder, which can be hired where the server has none of that slug. */
  subagents?: (IdentityFile & { description: string; text: string })[];
  /** The owner's checkout and the work in it. Its commits have been sent. */
  checkout?: TakenWork;
}
