// A deleted agent leaves a record of its spend, which distinguishes it from one that vanished.
import { FileError } from '../core/errors.ts';
import type { Files } from '../store/files.ts';
import { findFormerAgent, formerSlugs } from '../store/records/former-agents.ts';
import type { Snapshot } from './state.ts';

/** Empty when no agent of that name is known to have been deleted. */
export function lastDeletion(files: Files, slug: string): string {
  try {
    return findFormerAgent(files, slug)?.deletedAt ?? '';
  } catch (error) {
    if (error instanceof FileError) return '';
    throw error;
  }
}

/**
 * Returns a test of whether an agent was deleted after the snapshot. It checks that the two times differ, rather than
 * which is later, since the clock may have been set back.
 */
export function deletedSince(files: Files, agents: Snapshot['agents']): (slug: string) => boolean {
  const former = formerSlugs(files).filter((slug) => Object.hasOwn(agents, slug));
  return (slug) => former.includes(slug) && ![agents[slug], ''].includes(lastDeletion(files, slug));
}
