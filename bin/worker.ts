// Started by a tick: worker.js <project> [the one task to run]
import { messageOf } from '../src/core/errors.ts';
import { work } from '../src/heartbeat/worker.ts';
import { openToolbox } from '../src/skills/toolbox.ts';
import { followProject } from '../src/store/followed-project.ts';
import { log } from '../src/store/log.ts';

const [projectDir = '', only] = process.argv.slice(2);
const project = followProject(projectDir);
work(project, process.env, openToolbox, only).catch((error: unknown) => {
  log(project, process.env, `A worker gave up: ${messageOf(error)}`);
  // Leaving frees its locks, which is how the next tick knows to rescue its task.
  process.exit(1);
});
