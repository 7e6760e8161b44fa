// The folder is the record: whatever lies under an agent's artifacts/ is listed, whoever put it there.

import { closeSync, existsSync, lstatSync, openSync, readdirSync, readSync, realpathSync, type Stats } from 'node:fs';
import { basename, extname, join, relative, resolve } from 'node:path';
import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Described, Id, Slug, Text } from '../../core/fields.ts';
import { toIso } from '../../core/time/instant.ts';
import { addWeeks, weekAt } from '../../core/time/time.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import { statsOf, walk } from '../../files/walk.ts';
import type { Files } from '../../store/files.ts';
import { deliverablesDir, readAgent } from '../../store/records/agents.ts';
import { findTask, readWeek } from '../../store/records/tasks.ts';
import { mapAgentOrTeam } from '../agent-or-team.ts';
import { type Context, operation } from '../operation.ts';

export interface Deliverable {
  agent: string;
  /** Inside the agent's deliverables folder. */
  path: string;
  /** Relative to the project, as a run's `files` name it. */
  file: string;
  name: string;
  size: number;
  modifiedAt: string;
  taskId?: string;
  taskTitle?: string;
}

type Content =
  { kind: 'text'; text: string; truncated: boolean } | { kind: 'image'; dataUrl: string } | { kind: 'binary' };

interface Entry {
  agent: string;
  path: string;
  stats: Stats;
}

const MAX_TEXT = MEBIBYTE;
const MAX_IMAGE = 8 * MEBIBYTE;
/** SVG can hold script, so it is shown as text. */
const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};
/** aweek 0.2 put a session after the task's id, and an import leaves those folders as they are. */
const TASK_FOLDER = /^((?:task|routine)-[\w-]+?)(?:_session-\d+)?$/;
const LONG_HISTORY = 100;

const isHidden = (name: string): boolean => name.startsWith('.');
const taskIdIn = (folder: string): string | undefined => TASK_FOLDER.exec(folder)?.[1];
const newestFirst = (a: Entry, b: Entry): number => b.stats.mtimeMs - a.stats.mtimeMs || (a.path < b.path ? -1 : 1);

/** Where the path really leads, unless that is nowhere or outside the agent's deliverables. */
function realPlace(files: Files, agent: string, path: string): string | undefined {
  const folder = deliverablesDir(files, agent);
  if (!existsSync(resolve(folder, path))) return undefined;
  const root = join(realpathSync(files.dataDir), relative(files.dataDir, folder));
  const real = realpathSync(resolve(folder, path));
  return real === root || real.startsWith(`${root}/`) ? real : undefined;
}

function namesIn(folder: string | undefined): string[] {
  return folder ? readdirSync(folder).filter((name) => !isHidden(name)) : [];
}

function entriesAt(files: Files, agent: string, paths: readonly string[]): Entry[] {
  const folder = deliverablesDir(files, agent);
  return paths.flatMap((path) => {
    const stats = statsOf(`${folder}/${path}`);
    return stats ? [{ agent, path, stats }] : [];
  });
}

function filesUnder(files: Files, entry: Entry): Entry[] {
  const { agent } = entry;
  const below = entry.stats.isDirectory()
    ? walk(deliverablesDir(files, agent), entry.path, { skip: isHidden })
    : undefined;
  return (below?.entries.map((each) => ({ ...each, agent })) ?? [entry]).filter(({ stats }) => stats.isFile());
}

/** In a team's listing, an agent with a long history shows only the tasks of this week and the last. */
function recentOf({ project, config, now }: Context, agent: string, names: string[]): string[] {
  if (names.length <= LONG_HISTORY) return names;
  const week = weekAt(now, config.timeZone).key;
  const tasks = [addWeeks(week, -1), week].flatMap((each) => readWeek(project, agent, each).tasks);
  const recent = new Set([undefined, ...tasks.map(({ id }) => id)]);
  return names.filter((name) => recent.has(taskIdIn(name)));
}

function describe(files: Files, { agent, path, stats }: Entry): Deliverable {
  const taskId = taskIdIn(path.split('/')[0] ?? '');
  const task = taskId ? findTask(files, taskId, agent) : undefined;
  return {
    agent,
    path,
    file: relative(files.dir, join(deliverablesDir(files, agent), path)),
    name: basename(path),
    size: stats.size,
    modifiedAt: toIso(Math.floor(stats.mtimeMs)),
    taskId: task?.id,
    taskTitle: task?.title,
  };
}

function readStart(file: string, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const fd = openSync(file, 'r');
  try {
    return bytes.subarray(0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}

function contentOf(file: string, size: number): Content {
  const type = IMAGE_TYPES[extname(file).toLowerCase()];
  if (type && size <= MAX_IMAGE)
    return { kind: 'image', dataUrl: `data:${type};base64,${readStart(file, size).toString('base64')}` };
  const bytes = readStart(file, Math.min(size, MAX_TEXT));
  if (bytes.includes(0)) return { kind: 'binary' };
  const text = new TextDecoder().decode(bytes);
  const truncated = size > MAX_TEXT;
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
    },
    handler({ agent, taskId, limit = 100 }, context) {
      const { project } = context;
      const entriesOf = ({ slug }: { slug: string }): Entry[] => {
        const names = namesIn(realPlace(project, slug, '.')).filter((name) => !taskId || taskIdIn(name) === taskId);
        return entriesAt(project, slug, agent || taskId ? names : recentOf(context, slug, names));
      };
      const entries = mapAgentOrTeam(project, agent, entriesOf).results.flat();
      const found: Entry[] = [];
      for (const entry of entries.sort(newestFirst)) {
        if (found.length > limit) break;
        found.push(...filesUnder(project, entry));
      }
      const newest = found.sort(newestFirst).slice(0, limit);
      return {
        timeZone: context.config.timeZone,
        deliverables: newest.map((entry) => describe(project, entry)),
        more: found.length > limit,
      };
    },
  }),

  read: operation({
    summary: 'Reads a deliverable: the first MiB of a text, or an image of up to 8 MiB as a data URL',
    effect: 'read',
    input: { agent: Slug, path: Described(Text(4096), 'Its `path` or `file` in `deliverables list`') },
    handler(input, { project }) {
      const { slug: agent } = readAgent(project, input.agent);
      const folder = deliverablesDir(project, agent);
      const prefix = `${relative(project.dir, folder)}/`;
      const path = input.path.startsWith(prefix) ? input.path.slice(prefix.length) : input.path;
      const real = realPlace(project, agent, path);
      const stats = real ? lstatSync(real) : undefined;
      if (!real || !stats?.isFile()) {
        throw new AweekError(
          'EUNKNOWN_DELIVERABLE',
          `There is no file "${input.path}" among the deliverables of ${agent}.`,
          'List them with `aweek exec deliverables list`.',
        );
      }
      const entry = { agent, path: relative(folder, resolve(folder, path)), stats };
      return { ...describe(project, entry), ...contentOf(real, stats.size) };
    },
  }),
};
