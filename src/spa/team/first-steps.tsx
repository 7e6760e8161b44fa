import type { ReactNode } from 'react';
import { Command } from '../ui/command.tsx';

const STEPS = [
  ['Hire an agent', 'Describe it, or begin from a template.', 'aweek hire'],
  ['Give it a task', 'Here the agent is writer. Nothing runs while the week is a draft.', 'aweek plan add writer'],
  ['Approve the week', 'The heartbeat does the rest, and this page shows it.', 'aweek plan approve'],
] as const;

export function FirstSteps(): ReactNode {
  return (
    <div className="mx-auto w-full max-w-lg py-6 md:py-16">
      <h2 className="font-semibold text-2xl tracking-tight">Nobody works here yet</h2>
      <p className="mt-1 text-base text-faint">Three commands in the project's folder start the first week.</p>
      <ol className="card mt-6 divide-y">
        {STEPS.map(([title, words, command], index) => (
          <li key={title} className="flex gap-3 p-4">
            <span className="flex size-6 shrink-0 items-center justify-center rounded-full bg-accent/10 font-semibold text-accent text-xs">
              {index + 1}
            </span>
            <div className="min-w-0">
              <h3 className="font-semibold text-base">{title}</h3>
              <p className="mb-2.5 text-faint">{words}</p>
              <Command>{command}</Command>
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
}
