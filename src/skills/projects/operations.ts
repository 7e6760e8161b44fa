import { realpathSync } from 'node:fs';
import { statsOf } from '../../files/walk.ts';
import { knownFolders } from '../../store/known-projects.ts';
import { operation } from '../operation.ts';
import { type Overview, overviewOf } from './overview.ts';

/** A link left in a project's old place must not count its spend twice. */
function realPlace(dir: string): string {
  try {
    return realpathSync(dir);
  } catch {
    return dir;
  }
}

export const operations = {
  list: operation({
    summary: "Lists this user's projects, with what waits in each and this week's spend",
    effect: 'read',
    beforeSetup: true,
    input: {},
    async handler(_, context) {
      const { project, env } = context;
      const here = statsOf(project.dataDir) ? [project.dir] : [];
      const projects: (Overview & { current: boolean })[] = [];
      for (const dir of [...new Set([...here, ...knownFolders(env)].map(realPlace))].sort()) {
        const overview = await overviewOf(dir, context);
        if (overview) projects.push({ ...overview, current: here.includes(dir) });
      }
      const spend = {
        tokens: projects.reduce((sum, each) => sum + (each.spend?.tokens ?? 0), 0),
        usd: projects.reduce((sum, each) => sum + (each.spend?.usd ?? 0), 0),
        /** Some spend could not be read, so the true figures may be higher. */
        partial: projects.some((each) => each.spend?.partial !== false),
      };
      return { projects, spend };
    },
  }),
};
