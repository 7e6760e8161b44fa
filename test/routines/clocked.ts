import { onTestFinished, vi } from 'vitest';
import { work } from '../../src/heartbeat/worker.ts';
import { openToolbox } from '../../src/skills/toolbox.ts';
import { Project } from '../../src/store/project.ts';
import { type Sandbox, type SandboxOptions, sandbox } from '../support/sandbox.ts';

/** Monday 2026-06-01, 08:00 in Berlin. */
export const MONDAY = '2026-06-01T08:00+02:00';

/** A worker in this process, for a project that never moves. */
export function workHere({ dir, env }: Pick<Sandbox, 'dir' | 'env'>): Promise<void> {
  return work(Object.assign(new Project(dir), { moved: new AbortController().signal }), env, openToolbox);
}

/** A sandbox with the agent `scout`, whose clock and worker are this process's, so that a week passes quickly. */
export async function clockedSandbox(options: SandboxOptions = {}) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(MONDAY) });
  onTestFinished(() => void vi.useRealTimers());
  const box = await sandbox(options);
  await box.hire('scout');
  /** `06-01T09:00`, in Berlin. */
  const setClock = (local: string) => vi.setSystemTime(new Date(`2026-${local}+02:00`));
  return {
    ...box,
    setClock,
    /** Does all that is due at each of these times. */
    async workAt(...times: string[]) {
      for (const local of times) {
        setClock(local);
        await workHere(box);
      }
    },
    /** Daily at 09:00, unless another rule is given. */
    async routine(more = {}) {
      const rule = ['when', 'cron', 'rrule', 'every'].some((kind) => kind in more) ? {} : { cron: '0 9 * * *' };
      const fields = { agent: 'scout', title: 'Look', prompt: 'Look around.', ...rule, ...more };
      return (await box.aweek.routines.add(fields)).routine.id as string;
    },
    week: async (week?: string) => (await box.aweek.calendar.week({ week })).tasks,
    /** How each of this week's tasks that is no longer pending stands. */
    async outcomes() {
      const { tasks } = await box.aweek.calendar.week();
      return tasks.filter(({ status }) => status !== 'pending').map(({ status, cause }) => cause ?? status);
    },
    prompts: () => box.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => prompt),
  };
}
