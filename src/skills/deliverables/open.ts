// Opening one deliverable. An agent made its folder, so no link is followed and nothing but a plain file is read.
import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { AweekError, ReadError } from '../../core/errors.ts';
import { Described, Slug, Text } from '../../core/fields.ts';
import { isRealFolder, statsOf } from '../../files/walk.ts';
import type { Files } from '../../store/files.ts';
import { agentSlugs, deliverablesDir, readAgent } from '../../store/records/agents.ts';
import type { Entry } from './listing.ts';

export const whichFile = { agent: Slug, path: Described(Text(4096), 'Its `path` or `file` in `deliverables list`') };

/** Pictures that can hold no script. */
export const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

/** Refuses a name that no agent has. An agent whose own file is damaged still has its deliverables. */
export function hiredSlug(files: Files, slug: string): string {
  return agentSlugs(files).includes(slug) ? slug : readAgent(files, slug).slug;
}

/** The caller closes `handle`. */
export async function openDeliverable(
  files: Files,
  input: { agent: string; path: string },
): Promise<Entry & { handle: FileHandle }> {
  const agent = hiredSlug(files, input.agent);
  const folder = deliverablesDir(files, agent);
  const prefix = `${relative(files.dir, folder)}/`;
  const file = resolve(folder, input.path.startsWith(prefix) ? input.path.slice(prefix.length) : input.path);
  const look = () =>
    file.startsWith(`${folder}/`) && isRealFolder(files.dataDir, relative(files.dataDir, dirname(file)))
      ? statsOf(file)
      : undefined;

  if (look()?.isFile()) {
    const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch((error) => {
      throw new ReadError(file, error);
    });
    const stats = await handle.stat();
    // A running agent may have put a link on the way since the first look.
    const there = look();
    if (stats.isFile() && there?.ino === stats.ino && there.dev === stats.dev)
      return { agent, path: relative(folder, file), stats, handle };
    await handle.close();
  }
  throw new AweekError(
    'EUNKNOWN_DELIVERABLE',
    `There is no file "${input.path}" among the deliverables of ${agent}.`,
    'List them with `aweek exec deliverables list`.',
  );
}

/** Up to `length` bytes, from `position` on. */
export async function bytesAt(handle: FileHandle, position: number, length: number): Promise<Buffer<ArrayBuffer>> {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, (await handle.read(bytes, 0, length, position)).bytesRead);
}
