// Where the owner wants an archive written.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { invalidInput } from '../../core/errors.ts';
import { statsOf } from '../../files/walk.ts';
import type { Warning } from '../../service/job.ts';
import { requireConfirmation } from '../operation.ts';

export function checkDestination(file: string, input: { confirmed?: unknown }): string {
  if (!statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory())
    throw invalidInput(`There is no folder ${dirname(file)}.`, 'Create it, or name another file.');
  const present = statsOf(file);
  if (present && !present.isFile())
    throw invalidInput(`${file} is not a plain file.`, 'Name the file to write, such as team.bundle.');
  if (present) requireConfirmation(input, `This overwrites ${file}.`);
  return file;
}

export function insideProject(file: string, projectDir: string): Warning[] {
  if (!file.startsWith(`${projectDir}/`)) return [];
  const message = 'The archive is inside the project, where `git clean` would delete it and `git add` commit it.';
  return [{ message, mend: 'Move it elsewhere.' }];
}
