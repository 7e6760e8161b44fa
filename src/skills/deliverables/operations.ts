import type { FileHandle } from 'node:fs/promises';
import { extname } from 'node:path';
import { Type } from '@sinclair/typebox';
import { Count, Described, Id, Slug } from '../../core/fields.ts';
import { weekAt } from '../../core/time/time.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import type { Files } from '../../store/files.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { operation } from '../operation.ts';
import { Unreadable } from '../unreadable.ts';
import { describer, type Entry, everyFile, newestFirst } from './listing.ts';
import { bytesAt, hiredSlug, IMAGE_TYPES, openDeliverable, whichFile } from './open.ts';

export type { Deliverable } from './listing.ts';

type Content =
  { kind: 'text'; text: string; truncated: boolean } | { kind: 'image'; dataUrl: string } | { kind: 'binary' };

const MAX_TEXT = MEBIBYTE;
const MAX_IMAGE = 8 * MEBIBYTE;

/** An agent whose own file is damaged is among them, and that file is reported. */
function slugsOfTeam(files: Files, unreadable: Unreadable): string[] {
  const { results, issues } = mapAgents(files, ({ slug }) => slug);
  for (const issue of issues) unreadable.add(issue);
  return [...results, ...issues.flatMap(({ agent }) => agent ?? [])];
}

async function contentOf(handle: FileHandle, { path, stats: { size } }: Entry, images: boolean): Promise<Content> {
  const type = IMAGE_TYPES[extname(path).toLowerCase()];
  if (type && !images) return { kind: 'binary' };
  if (type && size <= MAX_IMAGE)
    return { kind: 'image', dataUrl: `data:${type};base64,${(await bytesAt(handle, 0, size)).toString('base64')}` };
  const bytes = await bytesAt(handle, 0, Math.min(size, MAX_TEXT));
  if (bytes.includes(0)) return { kind: 'binary' };
  const truncated = size > MAX_TEXT;
  const text = new TextDecoder().decode(bytes, { stream: truncated });
  if (!truncated) return { kind: 'text', text, truncated };
  // Half a secret would slip past the mask, so a long text is cut between lines, or else the cut is marked.
  return { kind: 'text', text: text.slice(0, text.lastIndexOf('\n') + 1) || `${text}…`, truncated };
}

export const operations = {
  list: operation({
    summary: 'Lists deliverables, newest first, for the team, one agent or one task',
    effect: 'read',
    input: {
      agent: Type.Optional(Slug),
      taskId: Type.Optional(Id),
      limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000, description: '100 unless given' })),
      offset: Type.Optional(Described(Count, 'How many to skip, for a later page')),
    },
    handler({ agent, taskId, limit = 100, offset = 0 }, { project, config: { timeZone }, now }) {
      const unreadable = new Unreadable();
      const agents = agent ? [hiredSlug(project, agent)] : slugsOfTeam(project, unreadable);
      const found: Entry[] = [];
      for (const entry of everyFile(project, { agents, taskId, week: weekAt(now, timeZone).key }, unreadable))
        if (found.push(entry) > offset + limit) break;
      const page = found.slice(offset, offset + limit).sort(newestFirst);
      const deliverables = page.map(describer(project, unreadable));
      return { timeZone, deliverables, more: found.length > offset + limit, issues: unreadable.issues };
    },
  }),

  read: operation({
    summary: 'Reads a deliverable: the first MiB of a text, or an image of up to 8 MiB as a data URL',
    effect: 'read',
    input: {
      ...whichFile,
      images: Type.Optional(Type.Boolean({ description: 'With false, an image is `binary` and has no data URL' })),
    },
    async handler({ images = true, ...which }, { project }) {
      const { handle, ...entry } = await openDeliverable(project, which);
      const content = await contentOf(handle, entry, images).finally(() => handle.close());
      const unreadable = new Unreadable();
      return { ...describer(project, unreadable)(entry), ...content, issues: unreadable.issues };
    },
  }),
};
