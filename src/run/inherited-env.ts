import type { Environment } from '../files/environment.ts';
import { isRunnerVariable } from '../runners/descriptions.ts';

/** Slack's tokens, the queue's address, and what a host or another run left in a process that was started by hand. */
const NOT_INHERITED =
  /^(SLACK_|AWEEK_(DATABASE_URL|RUN_ID|PROCESS_MARK|PROJECT_DIR|DELIVERABLES_DIR|TASK_ID|READ_ONLY)$)/;

/** What a run gets of the environment of the process that starts it. */
export function inheritedEnv(parentEnv: Environment): Environment {
  const isInherited = (name: string): boolean => !NOT_INHERITED.test(name) && !isRunnerVariable('session', name);
  return Object.fromEntries(Object.entries(parentEnv).filter(([name]) => isInherited(name)));
}

/** What tells a run's commands which run they belong to. */
export function runVariables(
  run: { id: string; taskId: string },
  projectDir: string,
  deliverablesDir: string,
): Environment {
  return {
    AWEEK_RUN_ID: run.id,
    AWEEK_TASK_ID: run.taskId,
    AWEEK_PROJECT_DIR: projectDir,
    AWEEK_DELIVERABLES_DIR: deliverablesDir,
  };
}
