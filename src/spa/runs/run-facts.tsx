import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { formatTokens, sumUsage } from '../../core/budget/usage.ts';
import type { RunView } from '../api-types.ts';
import { FileLink, TaskLink } from '../shell/sheet-links.tsx';
import { Check } from '../task/history.tsx';
import { Elapsed, When } from '../time/clock.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Facts, Section } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';
import { RunCost } from './run-cost.tsx';

export function RunFacts({ run }: { run: RunView }): ReactNode {
  const { input, output, reasoning, cacheRead, cacheWrite } = sumUsage(run.spend);
  const { agent, taskId, files = [], worktree } = run;
  return (
    <>
      <Facts
        className="card grid-cols-[4rem_minmax(0,1fr)]! p-4"
        rows={{
          Task: (
            <TaskLink task={{ id: taskId, agent }} className="link">
              {run.title}
            </TaskLink>
          ),
          Started: (
            <>
              <When at={run.startedAt} /> · <Elapsed {...run} />
            </>
          ),
          Runner: `${run.runnerTitle}, ${run.access} access`,
          Machine: run.machine,
          Model: [...new Set(run.spend.map(({ model }) => model))].join(', '),
          Cost: (
            <>
              <RunCost {...run} />
              <p className="text-faint text-xs">
                {formatTokens(input)} in, {formatTokens(output + reasoning)} out. Cache: {formatTokens(cacheRead)} read,{' '}
                {formatTokens(cacheWrite)} written.
              </p>
            </>
          ),
          Branch: worktree && (
            <>
              <code className="wrap-anywhere font-mono text-xs">{worktree.branch}</code>
              <p className="wrap-anywhere whitespace-pre-line text-faint text-xs">{worktree.diffStat}</p>
              <Link to={`/results/${taskId}`} className="link text-xs">
                Read the change
              </Link>
            </>
          ),
        }}
      />
      {files.length > 0 && (
        <Section title="Files">
          <FoldedList room={4}>
            {files.map((path) => (
              <li key={path} title={path} className="row py-2">
                {path.startsWith(`.aweek/agents/${agent}/artifacts/`) ? (
                  <FileLink file={{ agent, path }} className="covers link truncate">
                    {path.split('/').at(-1)}
                  </FileLink>
                ) : (
                  <span className="truncate text-soft">{path}</span>
                )}
              </li>
            ))}
          </FoldedList>
        </Section>
      )}
      <Check check={run.check} />
      <Section title={run.outcome ? 'Take the conversation over' : 'Stop it'}>
        <Command>{aweek(run.outcome ? 'open' : 'cancel', taskId)}</Command>
      </Section>
    </>
  );
}
