import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '../../files/walk.ts';
import type { TurnRequest } from '../runner.ts';
import { claudeHome } from './description.ts';

/** The size of the CLI's own record of the conversation that is resumed, which is more than the model is sent. */
export function resumedBytes({ conversationId, env }: TurnRequest): number {
  const projects = join(claudeHome(env), 'projects');
  if (!conversationId || !statsOf(projects)) return 0;
  const sizes = readdirSync(projects).map(
    (name) => statsOf(join(projects, name, `${conversationId}.jsonl`))?.size ?? 0,
  );
  return Math.max(0, ...sizes);
}
