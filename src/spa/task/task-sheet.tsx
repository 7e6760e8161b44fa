import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { MAX_ATTEMPTS } from '../../core/task/task.ts';
import type { TaskDetails } from '../api-types.ts';
import { useDeliverables, useTask } from '../data/queries.ts';
import { FileRow } from '../deliverables/file-row.tsx';
import { RunCost } from '../runs/run-cost.tsx';
import { When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { WithIssues } from '../ui/issues.tsx';
import { Facts, Section } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Quotation } from '../ui/sentence.tsx';
import { SheetBody } from '../ui/sheet.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded } from '../ui/states.tsx';
import { Badge, LOOKS, taskLook } from '../ui/status.tsx';
import { Attempts, Check, Delegation } from './history.tsx';
import { Words } from './reason.tsx';
import { Why } from './why.tsx';

export function TaskSheet({ id, agent }: { id: string; agent?: string }): ReactNode {
  const query = useTask({ id, agent });
  const task = query.data?.task;
  const lead = task && (
    <>
      <Link to={`/agents/${task.agent}`} className="flex min-w-0 rounded font-medium hover:text-ink">
        <AgentName slug={task.agent} />
      </Link>
      <Badge look={query.data?.blockedAt ? LOOKS.blocked : taskLook(task)} />
    </>
  );
  return (
    <SheetBody title={task?.title ?? 'Task'} lead={lead}>
      <Loaded query={query}>{(details) => <Details {...details} />}</Loaded>
    </SheetBody>
  );
}

function Details(details: TaskDetails): ReactNode {
  const { task, runs } = details;
  const listing = useDeliverables({ agent: task.agent, taskId: task.id, limit: '1000' }).data;
  const files = listing?.deliverables ?? [];
  const last = runs.find(({ id }) => id === task.runs.at(-1));
  // The last words of a run that failed or stopped are no result.
  const summary = last?.outcome === 'completed' ? last.summary : undefined;
  const answered = task.questions?.filter(({ answer }) => answer) ?? [];
  return (
    <>
      <WithIssues of={listing} />
      <Why {...details} />
      <Particulars {...details} />
      {(task.status === 'completed' || task.change) && (
        <Link to={`/results/${task.id}`} className="button w-fit">
          {task.change ? 'Read its change' : 'Read its result'}
        </Link>
      )}
      {summary && (
        <Section title="Result">
          <Quotation>
            <Markdown>{summary}</Markdown>
          </Quotation>
        </Section>
      )}
      {files.length > 0 && (
        <Section title="Deliverables">
          <FoldedList room={5}>
            {files.map((file) => (
              <FileRow key={file.file} file={file} brief />
            ))}
          </FoldedList>
          {listing?.more && (
            <Link to={`/agents/${task.agent}/deliverables`} className="link">
              The rest are among the deliverables of {task.agent}
            </Link>
          )}
        </Section>
      )}
      <Section title="Prompt">
        <Markdown>{task.prompt}</Markdown>
      </Section>
      {task.context && (
        <Section title="Context from the sender">
          <Markdown>{task.context}</Markdown>
        </Section>
      )}
      {answered.length > 0 && (
        <Section title="Your answers">
          {answered.map(({ question, answer }) => (
            <div key={question + answer}>
              <Words>{question}</Words>
              <p className="wrap-anywhere mt-1 whitespace-pre-wrap">{answer}</p>
            </div>
          ))}
        </Section>
      )}
      <Check verify={task.verify} check={last?.check} />
      <Attempts runs={runs} />
      <Delegation {...details} />
      {task.status === 'completed' && (
        <Section title="Tell it what to do differently">
          <Command>{aweek('feedback', task.id)}</Command>
        </Section>
      )}
    </>
  );
}

function Particulars({ task, runs }: TaskDetails): ReactNode {
  const sum = (amount: 'tokens' | 'costUsd'): number => runs.reduce((total, run) => total + run[amount], 0);
  const source = {
    plan: task.author === 'owner' ? 'Your plan' : `Proposed by ${task.author === 'agent' ? task.agent : 'aweek'}`,
    routine: 'A routine',
    inbox: `Delegated by ${task.origin?.from ?? 'you'}`,
  }[task.source];
  return (
    <Facts
      rows={{
        When: task.runAt ? <When at={task.runAt} /> : `Any time in ${task.week}`,
        Source: source,
        Priority: <span className="capitalize">{task.priority}</span>,
        Objective: task.objectiveId,
        Gate: task.gate && <code className="wrap-anywhere font-mono text-xs">{task.gate}</code>,
        Retries: task.attempts > 0 && `${task.attempts} of ${MAX_ATTEMPTS} attempts spent`,
        Cost: task.runs.length > 0 && (
          <RunCost
            tokens={sum('tokens')}
            costUsd={sum('costUsd')}
            estimated={runs.some(({ estimated }) => estimated)}
            partial={runs.length < task.runs.length}
          />
        ),
        Id: <code className="font-mono text-xs">{task.id}</code>,
      }}
    />
  );
}
