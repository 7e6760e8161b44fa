// Where a run works: in the project, or in its task's worktree.
import type { Ending } from '../core/outcome/ending.ts';
import type { RunEvent } from './spec.ts';

export interface Workspace {
  folder: string;
  /** Describes the workspace in the agent's prompt. */
  description?: string;
  /**
   * Commits the work, so that a check describes a commit. `flaws` say what keeps the commit from being the whole and
   * finished work, and `tidy` removes what the check leaves behind.
   */
  settle(): Promise<{ flaws: string[]; tidy?(): Promise<void> }>;
  close(work: { written: readonly string[]; ending: Ending }): AsyncGenerator<RunEvent>;
}

/** The owner's own checkout, in which aweek commits nothing. */
export function inProject(projectDir: string): Workspace {
  return { folder: projectDir, settle: async () => ({ flaws: [] }), close: async function* () {} };
}
