// Writes a task's run down as it goes: its transcript, its spend, its conversation and what it made.
import type { Flight, Grant } from '../../core/budget/reservations.ts';
import type { Usage } from '../../core/budget/usage.ts';
import type { Ending, Stop } from '../../core/outcome/ending.ts';
import { type Denial, keyOfDenial, type Run } from '../../core/outcome/run.ts';
import type { Standing } from '../../core/outcome/standing.ts';
import { describeCheck } from '../../core/outcome/verdict.ts';
import { clip } from '../../core/text/text.ts';
import type { CommandResult } from '../../process/command.ts';
import type { RunEvent } from '../../run/spec.ts';
import { findAccount, saveAccount } from '../../store/records/accounts.ts';
import { updateRun } from '../../store/records/runs.ts';
import { readTask } from '../../store/records/tasks.ts';
import { spendApproval } from '../decisions.ts';
import { changeTask, type Job } from '../job.ts';
import { admitGate } from './admission.ts';
import { recordChange } from './change.ts';
import { collectWork, stampDeliverables } from './deliverables.ts';
import { meter, reserve } from './meter.ts';
import { endOutages } from './outages.ts';
import type { Ledger } from './recorder.ts';
import { readStanding } from './standing.ts';
import { Transcript } from './transcript.ts';

const MAX_DENIALS = 20;

const RESTARTS = {
  lost: 'The CLI no longer has the earlier conversation, so the task goes on in a new one.',
  refused: 'The provider refuses the earlier conversation, so the task goes on in a new one.',
  moved: 'Its runner or folder has changed, so the task goes on in a new conversation.',
};

export class TaskLedger implements Ledger {
  /** What the run left. It is stored together with the outcome. */
  readonly result: Pick<Run, 'summary' | 'files' | 'savedAnswer' | 'denials' | 'check' | 'worktree'> = {};
  /** Whether the model began any answer. */
  answered = false;
  readonly #job: Job;
  readonly #transcript: Transcript;
  readonly #deliverablesBefore: ReadonlyMap<string, string>;
  readonly #denials: Denial[] = [];

  constructor(job: Job) {
    this.#job = job;
    this.#transcript = new Transcript(job);
    this.#deliverablesBefore = stampDeliverables(job);
  }

  charge(total: readonly Usage[], ifCut?: readonly Usage[]): Promise<Stop | undefined> {
    return meter(this.#job, total, ifCut);
  }

  reserve(flight: Flight, wanted: number): Promise<Grant> {
    return reserve(this.#job, flight, wanted);
  }

  admit(gate: CommandResult): Promise<{ data: string } | Ending> {
    return admitGate(this.#job, gate);
  }

  standing(): Standing {
    const { project, task } = this.#job;
    return readStanding(project, readTask(project, task.id, task.agent));
  }

  async enter(event: RunEvent): Promise<void> {
    const job = this.#job;
    const { project, run } = job;
    switch (event.type) {
      case 'prompt':
        if (event.isReminder) this.#transcript.note('It ended without a report, so aweek reminded it.');
        this.#transcript.add({ type: 'prompt', text: event.text });
        break;
      case 'restart':
        this.#transcript.note(RESTARTS[event.because]);
        if (event.because === 'lost')
          await project.transactWhenFree((tx) => changeTask(tx, job.task, { conversation: undefined }));
        break;
      case 'note':
        this.#transcript.note(event.text);
        break;
      case 'repeating':
        this.#transcript.note(`aweek warned ${event.subagent ? 'a subagent' : 'it'} that it is repeating itself.`);
        break;
      case 'process':
        await project.transactWhenFree((tx) => updateRun(tx, run, () => ({ process: event.process })));
        break;
      case 'conversation':
        this.answered = true;
        await project.transactWhenFree((tx) => {
          const conversation = { id: event.id, runner: run.runner, folder: event.folder, machine: run.machine };
          changeTask(tx, job.task, { conversation });
          endOutages(tx, job);
        });
        break;
      case 'quota': {
        const account = { key: job.account, runner: run.runner, machine: run.machine };
        await project.transactWhenFree((tx) =>
          saveAccount(tx, { ...account, ...findAccount(tx, job.account), quota: event.windows }),
        );
        break;
      }
      case 'text':
      case 'tool-call':
        this.#transcript.add(event);
        break;
      case 'tool-result': {
        const { wrote: _, ...result } = event;
        this.#transcript.add(result);
        break;
      }
      case 'denial':
        await this.#enterDenial(event);
        break;
      case 'approval-used':
        await spendApproval(job, event.id);
        this.#transcript.note('The owner has allowed this call.');
        break;
      case 'required-files':
        await project.transactWhenFree((tx) => changeTask(tx, job.task, { filesBefore: event.stamps }));
        break;
      case 'work': {
        const { report, denials } = this.standing();
        const summary = report?.summary ?? event.lastText;
        const made = collectWork(job, this.#transcript, { ...event, summary, before: this.#deliverablesBefore });
        Object.assign(this.result, { summary, denials, ...made });
        break;
      }
      case 'start':
        if (event.stale)
          this.#transcript.note(
            `${event.start.base} could not be fetched, so the work starts from it as it was last fetched. ${event.stale}`,
          );
        await project.transactWhenFree((tx) => changeTask(tx, job.task, { start: event.start }));
        break;
      case 'worktree':
        this.result.worktree = event.worktree;
        break;
      case 'change': {
        const branch = await recordChange(job, event.change, event.completes);
        if (branch && this.result.worktree) this.result.worktree.branch = branch;
        break;
      }
      case 'end':
        // The check may have been refused something too.
        if (this.result.denials) this.result.denials = this.standing().denials;
        this.#enterCheck(event.ending);
    }
  }

  async #enterDenial({ type, ...found }: Extract<RunEvent, { type: 'denial' }>): Promise<void> {
    const { project, run, mask } = this.#job;
    const denial = { ...found, target: clip(mask(found.target), 1000), call: mask(found.call) };
    // A parked call decides the outcome, so it is never left out.
    const hasRoom = denial.parked || this.#denials.length < MAX_DENIALS;
    if (hasRoom && !this.#denials.map(keyOfDenial).includes(keyOfDenial(denial))) {
      this.#denials.push(denial);
      await project.transactWhenFree((tx) => updateRun(tx, run, () => ({ denials: this.#denials })));
    }
    this.#transcript.add({ type, ...denial, call: undefined });
  }

  #enterCheck(ending: Ending): void {
    if (ending.kind !== 'finished' || !ending.check) return;
    const check = describeCheck(this.#job.mask(ending.check));
    this.result.check = check;
    this.#transcript.note(`The check ${check.passed ? 'passed' : 'failed'}.\n${check.output}`.trim());
  }
}
