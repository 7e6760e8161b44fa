import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/process/installation.ts';
import { bash, type Script } from '../support/scripted-model.ts';

export const SKILLS = readdirSync(join(packageRoot, 'skills')).map((name) => ({
  name,
  text: readFileSync(join(packageRoot, 'skills', name, 'SKILL.md'), 'utf8'),
}));

/** Every command line that a skill's text gives. */
export function commandsIn(text: string): string[] {
  return Array.from(text.matchAll(/`((?:echo [^`]+ \| )?aweek [^`]+)`/g), ([, command]) => command);
}

/** A model's step that runs the command, from the skill that it was sent, which starts with these words. */
export function follow(words: string, edit = (command: string) => command): Script {
  return ({ prompts }) => {
    const command = commandsIn(prompts.join('\n')).find((each) => each.startsWith(`aweek exec ${words}`));
    return command ? { calls: [bash(edit(command))] } : 'I was sent no such command.';
  };
}
