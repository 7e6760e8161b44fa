// What a run on another machine takes along from the project.

import { relative } from 'node:path';
import { hasEnded } from '../core/task/task.ts';
import { sendAway } from '../machines/home/send-away.ts';
import { tasksBefore } from '../results/earlier-work.ts';
import { repositoryOf } from '../results/repository.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { searchTask } from '../store/records/tasks.ts';
import { readSecrets } from '../store/secrets.ts';
import type { Job } from './job.ts';
import type { Carrier } from './record/recorder.ts';

/** `resultsInPrompt` are the ids of further tasks whose results the prompt carries. */
export function carrierTo(
  machine: string,
  { project, tickEnv, task, mask }: Job,
  resultsInPrompt: readonly string[],
): Carrier {
  const delegated = [...(task.children ?? []).map(({ id }) => id), ...resultsInPrompt];
  const named = [...tasksBefore(project, task), ...delegated.map((id) => searchTask(project, id))].filter(
    (each) => typeof each !== 'string',
  );
  const folderOf = ({ agent, id }: { agent: string; id: string }): string =>
    relative(project.dataDir, deliverablesDir(project, agent, id));
  const trip = {
    machine,
    task,
    mask,
    secrets: readSecrets(project, tickEnv).forms,
    underWay: named.filter((each) => !hasEnded(each) && each.conversation?.machine === machine).map(({ id }) => id),
    repository: repositoryOf(project, tickEnv),
    dataDir: project.dataDir,
    ownFolder: folderOf(task),
    otherFolders: [...new Set(named.map(folderOf))],
  };
  return (spec, supervisor) => sendAway(trip, spec, supervisor);
}
