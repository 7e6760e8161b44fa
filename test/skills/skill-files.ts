import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/store/installation.ts';

export const SKILLS = readdirSync(join(packageRoot, 'skills')).map((name) => ({
  name,
  text: readFileSync(join(packageRoot, 'skills', name, 'SKILL.md'), 'utf8'),
}));

/** Every command line that a skill's text gives. */
export function commandsIn(text: string): string[] {
  return Array.from(text.matchAll(/`((?:echo [^`]+ \| )?aweek [^`]+)`/g), ([, command]) => command);
}
