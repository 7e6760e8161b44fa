import clsx from 'clsx';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { MINUTE, toMs } from '../../core/time/instant.ts';
import type { AgentSummary } from '../api-types.ts';
import { Command } from '../ui/command.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { aweek } from '../ui/shell-words.ts';

interface Step {
  title: string;
  words: string;
  /** Absent until there is an agent to name. */
  command?: string;
  done: boolean;
}

/** The browser's clock may be behind the server's. */
const CLOCK_MARGIN = 5 * MINUTE;
const FIRST_TASK = 'Explain on one page what this repository does';

function stepsFor(agents: readonly AgentSummary[], now: number): Step[] {
  const hasWorkDue = ({ running, next }: AgentSummary): boolean =>
    Boolean(running || (next && (!next.runAt || toMs(next.runAt) <= now + CLOCK_MARGIN)));
  const [working, drafting] = [agents.find(hasWorkDue), agents.find(({ tasks }) => tasks.draft > 0)];
  const slug = (working ?? drafting ?? agents[0])?.slug;
  return [
    {
      title: 'Hire an agent',
      words: 'Begin from a template, or describe your own with `aweek hire`.',
      command: 'aweek hire --template researcher --no-routines',
      done: slug !== undefined,
    },
    {
      title: `Give ${slug ?? 'it'} a task for now`,
      words: 'It is a draft, and nothing runs until you approve it.',
      command: slug && aweek('plan', 'add', slug, FIRST_TASK, '--at', 'now'),
      done: Boolean(working ?? drafting),
    },
    {
      title: 'Approve the week',
      words: 'Approved tasks start on the first heartbeat after their time.',
      command: slug && aweek('plan', 'approve', slug),
      done: working !== undefined,
    },
    {
      title: 'Start a heartbeat',
      words: 'This runs what is due, once. With `aweek service install`, it goes on by itself.',
      command: slug && 'aweek heartbeat --wait',
      done: agents.some(({ running }) => running),
    },
  ];
}

export function FirstSteps({ agents }: { agents: AgentSummary[] }): ReactNode {
  const isEmpty = agents.length === 0;
  return (
    <section aria-label="First steps" className={clsx('w-full', isEmpty && 'mx-auto max-w-lg py-6 md:py-16')}>
      <h2 className={clsx('font-semibold', isEmpty && 'text-2xl tracking-tight')}>
        {isEmpty ? 'Nobody works here yet' : 'No task has run yet'}
      </h2>
      <p className={clsx('mt-1 text-faint', isEmpty && 'text-base')}>
        Four commands in the project's folder run the first task.
      </p>
      <ol className={clsx('card divide-y', isEmpty ? 'mt-6' : 'mt-2.5')}>
        {stepsFor(agents, Date.now()).map((step, index) => (
          <StepRow key={step.title} number={index + 1} {...step} />
        ))}
      </ol>
    </section>
  );
}

function StepRow({ number, title, words, command, done }: Step & { number: number }): ReactNode {
  return (
    <li className={clsx('flex gap-3 px-4', done ? 'py-2.5' : 'py-4')}>
      <span
        className={clsx(
          'flex size-6 shrink-0 items-center justify-center rounded-full font-semibold text-xs',
          done ? 'bg-good/10 text-good' : 'bg-accent/10 text-accent',
        )}
      >
        {done ? <Check role="img" aria-label="Done" size={14} /> : number}
      </span>
      <div className="min-w-0">
        <h3 className={clsx('text-base', done ? 'text-faint' : 'font-semibold')}>{title}</h3>
        {!done && (
          <p className="text-faint">
            <Sentence>{words}</Sentence>
          </p>
        )}
        {!done && command && <Command className="mt-2.5">{command}</Command>}
      </div>
    </li>
  );
}
