// Writing the project's team to a folder. Only the files that make up a team are ever replaced or removed.
import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { invalidInput } from '../../core/errors.ts';
import { MASKED } from '../../core/secrets/mask.ts';
import { holdsMask } from '../../core/team/portable.ts';
import { fileNameOf } from '../../core/team/team.ts';
import { exists, listFolder, statFile } from '../../files/text-file.ts';
import { noteTeamFiles, readTeamFiles, versionOf } from '../../store/records/team-files.ts';
import { type Context, requireConfirmation } from '../operation.ts';
import { currentTeam } from './current.ts';
import { exportable } from './exportable.ts';
import { readFolder } from './folder.ts';
import { replaceFile } from './identities.ts';
import { isTeamFile, type Texts, textsOf } from './layout.ts';

export interface Exported {
  folder: string;
  agents: number;
  routines: number;
  /** Paths inside the folder. A file that is as it should be is in neither list. */
  written: string[];
  removed: string[];
  notes: string[];
}

export function filesAt(dir: string, { project }: Pick<Context, 'project'>): Texts {
  if (`${dir}/`.startsWith(`${project.dataDir}/`))
    throw invalidInput(`${dir} is aweek's own data.`, 'Name a folder outside .aweek/, such as team/.');
  if (!exists(dir)) return new Map();
  if (!statFile(dir)?.isDirectory()) throw invalidInput(`${dir} is a file.`, 'Name a folder, such as team/.');
  return new Map([...readFolder(dir, dir).texts].filter(([path]) => isTeamFile(path)));
}

/** With the folders that this leaves empty. */
function removeFile(dir: string, path: string): void {
  rmSync(join(dir, path), { force: true });
  for (
    let folder = dirname(path);
    folder !== '.' && listFolder(join(dir, folder)).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(join(dir, folder));
}

export function writeFiles(dir: string, written: [path: string, text: string][], removed: string[]): void {
  for (const [path, text] of written) replaceFile(join(dir, path), text);
  for (const path of removed) removeFile(dir, path);
}

export function exportTeam(context: Context, { folder, confirmed }: { folder: string; confirmed?: boolean }): Exported {
  const { project } = context;
  const dir = resolve(folder);
  const current = currentTeam(project, context);
  const { team, notes } = exportable(current, context);
  const texts = textsOf(team);

  const found = filesAt(dir, context);
  const seen = new Set(readTeamFiles(project).seen);
  const lost = [...found].flatMap(([path, text]) =>
    texts.get(path) === text || seen.has(versionOf(path, text)) ? [] : path,
  );
  if (lost.length > 0)
    requireConfirmation(
      { confirmed },
      `This replaces or removes edits in ${folder} that were never applied: ${lost.join(', ')}.`,
    );

  const written = [...texts].filter(([path, text]) => found.get(path) !== text);
  const removed = [...found.keys()].filter((path) => !texts.has(path));
  writeFiles(dir, written, removed);
  const names = Object.fromEntries([...current.stored].map(([name, { id }]) => [id, fileNameOf(name)]));
  project.transact((tx) => noteTeamFiles(tx, names, texts));

  for (const [path, text] of texts)
    if (holdsMask(text)) notes.push(`${path} has ${MASKED} in place of a secret. Move the secret to the agent's .env.`);
  return {
    folder: dir,
    agents: team.agents.size,
    routines: team.routines.size,
    written: written.map(([path]) => path),
    removed,
    notes,
  };
}
