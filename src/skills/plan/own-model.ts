import { runnerAndModel } from '../../core/agent.ts';
import { readConfig } from '../../store/config.ts';
import type { Files } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { checkModel } from '../hire/hiring.ts';

/** A task's or a routine's own model runs on its agent's runner, so it must be named as that runner names it. */
export function checkOwnModel(files: Files, slug: string, model: string | null | undefined): void {
  if (model) checkModel(runnerAndModel(readAgent(files, slug), readConfig(files)).runner, model);
}
