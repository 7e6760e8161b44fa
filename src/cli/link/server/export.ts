import { createAweek } from '../../../skills/registry.ts';
import { type Exported, writeFiles } from '../../../skills/team/export.ts';
import { readFolder } from '../../../skills/team/folder.ts';

type Texts = [path: string, text: string][];

/** Exports into `folder`, a copy of what was `found` on the laptop, and gives the files that this wrote. */
export async function exportTeam(
  projectDir: string,
  { folder, found, confirmed }: { folder: string; found: Texts; confirmed: boolean },
): Promise<Exported & { texts: Texts }> {
  writeFiles(folder, found, []);
  const exported = await createAweek({ projectDir }).team.export({ folder, confirmed });
  const texts = [...readFolder(folder, folder).texts].filter(([path]) => exported.written.includes(path));
  return { ...exported, texts };
}
