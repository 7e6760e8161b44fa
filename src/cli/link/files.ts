// The operations that read or write the owner's files. The server works on a copy in its scratch folder.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { AweekError, FileError } from '../../core/errors.ts';
import { randomSuffix } from '../../files/ids.ts';
import { checkDestination, insideProject } from '../../skills/backup/destination.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { filesAt, writeFiles } from '../../skills/team/export.ts';
import { isTeamFile } from '../../skills/team/layout.ts';
import { Project } from '../../store/project.ts';
import type { RemoteCall } from './remote-call.ts';
import { download, upload } from './transfer.ts';

/** Rewrites an error so that it names the owner's file, and not the server's copy. */
function naming<Result>(work: Promise<Result>, copy: string, original: string): Promise<Result> {
  return work.catch((error: unknown) => {
    if (!(error instanceof AweekError)) throw error;
    throw new AweekError(error.code, error.message.split(copy).join(original), error.hint);
  });
}

export async function createArchive({ server, input, send }: RemoteCall): Promise<ResultOf<'backup', 'create'>> {
  const create = (changes?: object) => send(changes) as Promise<ResultOf<'backup', 'create'>>;
  if (typeof input.file !== 'string') {
    const made = await create();
    const there = { message: `The archive is on ${server.link.host}.`, mend: 'To have one here, name a file.' };
    return { ...made, warnings: [...made.warnings, there] };
  }
  const [file, name] = [checkDestination(resolve(input.file), input), randomSuffix()];
  const made = await create({ file: await server.ask('scratchPath', { name }) });
  await download(server, name, file);
  return { ...made, file, warnings: [...insideProject(file, server.link.dir), ...made.warnings] };
}

export async function restoreArchive({ server, input, send }: RemoteCall): Promise<unknown> {
  if (typeof input.file !== 'string') return send();
  const file = resolve(input.file);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new AweekError(
      'EBAD_ARCHIVE',
      `${file} cannot be restored: there is no such file on this machine.`,
      'Give a file that `aweek backup` wrote. Nothing was changed.',
    );
  const copy = await upload(server, file);
  return naming(send({ file: copy }), copy, file);
}

export async function exportFolder({ server, input }: RemoteCall): Promise<ResultOf<'team', 'export'>> {
  const dir = resolve(String(input.folder));
  const found = filesAt(dir, { project: new Project(server.link.dir) });
  const folder = await server.ask('scratchPath', { name: randomSuffix() });
  const request = { folder, found: [...found], confirmed: input.confirmed === true };
  const { texts, ...exported } = await naming(server.ask('exportTeam', request), folder, String(input.folder));
  const isForeign = (path: string): boolean => !isTeamFile(path) || path.split('/').includes('..');
  const foreign = [...texts.map(([path]) => path), ...exported.removed].find(isForeign);
  if (foreign !== undefined)
    throw new FileError(foreign, `${server.link.host} sent it, and it is no file of a team.`, 'Nothing was written.');
  writeFiles(dir, texts, exported.removed);
  return { ...exported, folder: dir };
}
