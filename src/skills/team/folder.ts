import { join } from 'node:path';
import { readTextFile } from '../../files/text-file.ts';
import { walk } from '../../files/walk.ts';
import { type Contents, chooseFiles, MAX_ENTRIES, MAX_FILE_BYTES, tooMany } from './listing.ts';

/** Follows no link below `dir`. `label` is the folder as messages name it. */
export function readFolder(dir: string, label: string): Contents {
  const skip = (name: string, path: string): boolean =>
    name.startsWith('.') || !/^(agents(\/|$)|settings\.\w+$|README\.md$)/.test(path);
  const { entries, whole } = walk(dir, '', { skip, maxEntries: MAX_ENTRIES });
  if (!whole) throw tooMany(label);
  const listed = entries.flatMap(({ path, stats }) =>
    stats.isDirectory() ? [] : { path, isPlain: stats.isFile(), size: stats.size },
  );
  const { chosen, ignored } = chooseFiles(listed, label);
  return {
    texts: new Map(chosen.map(({ path }) => [path, readTextFile(join(dir, path), MAX_FILE_BYTES) ?? ''])),
    ignored,
  };
}
