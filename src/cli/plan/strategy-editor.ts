import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { readInput } from '../input.ts';
import type { Session } from '../session.ts';
import { warn } from '../terminal.ts';

export async function saveStrategy(cli: Session, agent: string, text: string): Promise<void> {
  const result = await cli.confirming((confirmed) => cli.aweek.plan.writeStrategy({ agent, text, confirmed }));
  cli.show(result, () => `Saved the strategy of ${agent}. Its next run reads it.`);
}

/** The editor gets a copy, so that a dropped goal is asked about before it is gone. */
export async function editCopy(cli: Session, agent: string, before: string): Promise<void> {
  if (!cli.interactive) throw invalidInput('An editor needs a terminal.', 'Give the new text with --file.');
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = mkdtempSync(join(tmpdir(), 'aweek-'));
  const copy = join(folder, 'plan.md');
  writeFileSync(copy, before);
  try {
    if (spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', copy], { stdio: 'inherit' }).status !== 0)
      throw new AweekError('EEDITOR', `${editor} failed, so nothing was changed.`, 'Name another in $EDITOR.');
    const text = await readInput(copy);
    if (text === before) cli.show({ agent }, () => 'Nothing was changed.');
    else await saveStrategy(cli, agent, text);
  } catch (error) {
    warn(`Your text is kept in ${copy}`);
    throw error;
  }
  rmSync(folder, { recursive: true });
}
