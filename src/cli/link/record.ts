// Writing the record of a link, which store/links.ts finds.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { replaceFile } from '../../skills/team/identities.ts';
import { type FoundLink, type Link, linkFile } from '../../store/links.ts';

export function makeLinksFolder({ dir }: Link): void {
  mkdirSync(dirname(linkFile(process.env, dir)), { recursive: true, mode: 0o700 });
}

export function saveLink({ dir, folderId, host, path, command, move }: Link): FoundLink {
  const [link, file] = [{ dir, folderId, host, path, command, move }, linkFile(process.env, dir)];
  makeLinksFolder(link);
  replaceFile(file, `${JSON.stringify(link, null, 2)}\n`);
  return { ...link, file };
}

export function forgetLink({ file }: FoundLink): void {
  rmSync(file, { force: true });
}
