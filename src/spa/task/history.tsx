// What became of a task: its check, its attempts and the agents that it passed between.

import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunView, TaskDetails, TaskView } from '../api-types.ts';
import { RunCost } from '../runs/run-cost.tsx';
import { TaskLink } from '../shell/sheet-links.tsx';
import { Elapsed, When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Section } from '../ui/layout.tsx';
import { Quotation, Reason } from '../ui/sentence.tsx';
import { Badge, Glyph, LOOKS, runLook, StatusIcon, taskLook } from '../ui/status.tsx';

export function Check({ verify, check }: { verify?: TaskView['verify']; check?: RunView['check'] }): ReactNode {
  if (!verify && !check) return null;
  const verdict = check && <Badge look={check.passed ? { ...LOOKS.verified, label: 'Passed' } : LOOKS.failed} />;
  return (
    <Section title="Check" aside={verdict ?? 'Not run yet'}>
      {verify?.files && <p className="wrap-anywhere text-soft">It must produce {verify.files.join(', ')}.</p>}
      {(verify?.command || check?.output) && (
        <pre className="verbatim">
          {[verify?.command && `$ ${verify.command}`, check?.output.trim()].filter(Boolean).join('\n')}
        </pre>
      )}
    </Section>
  );
}

function FirstLines({ children }: { children: string }): ReactNode {
  return (
    <Quotation>
      <p className="line-clamp-2 whitespace-pre-line">{children}</p>
    </Quotation>
  );
}

export function Attempts({ runs }: { runs: RunView[] }): ReactNode {
  if (runs.length === 0) return null;
  return (
    <Section title="Attempts" aside={runs.length > 1 && 'Newest first'}>
      <FoldedList room={5}>
        {runs.toReversed().map((run) => (
          <li key={run.id} className="row items-start">
            <Glyph look={runLook(run)} className="mt-0.75" />
            <div className="min-w-0 flex-1">
              <div className="flex flex-wrap items-baseline justify-between gap-x-3">
                <Link to={`/agents/${run.agent}/runs/${run.id}`} className="covers font-medium">
                  {runLook(run).label} · <When at={run.startedAt} />
                </Link>
                <span className="text-faint text-xs">
                  <Elapsed {...run} /> · <RunCost {...run} />
                </span>
              </div>
              {run.reason && (
                <div className="text-faint text-xs">
                  <Reason quote={FirstLines}>{run.reason}</Reason>
                </div>
              )}
            </div>
          </li>
        ))}
      </FoldedList>
    </Section>
  );
}

interface Step {
  step: TaskView;
  depth: number;
}

const stepsBelow = (children: TaskDetails['children'], depth: number): Step[] =>
  children.flatMap((step) => [{ step, depth }, ...stepsBelow(step.delegated ?? [], depth + 1)]);

export function Delegation({ task, ancestors, children }: TaskDetails): ReactNode {
  const steps = [
    ...[...ancestors, task].map((step, depth) => ({ step, depth })),
    ...stepsBelow(children, ancestors.length + 1),
  ];
  if (steps.length === 1) return null;
  return (
    <Section title="Delegation">
      <ol className="card divide-y overflow-hidden">
        {steps.map(({ step, depth }) => (
          <li key={step.id} aria-current={step === task} className="row gap-2 aria-[current=true]:bg-muted/60">
            {depth > 0 && <CornerDownRight size={14} style={{ marginLeft: (depth - 1) * 16 }} className="text-faint" />}
            <span className="flex max-w-1/3 shrink-0 text-soft">
              <AgentName slug={step.agent} />
            </span>
            <TaskLink task={step} className="covers mr-auto truncate font-medium">
              {step.title}
            </TaskLink>
            {step.status === 'blocked' ? <Badge look={LOOKS.blocked} /> : <StatusIcon look={taskLook(step)} />}
          </li>
        ))}
      </ol>
    </Section>
  );
}
