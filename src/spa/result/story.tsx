// How a result came about: its facts, what its reviewer said, and each time that it was sent back.

import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Opinion } from '../../core/result/result.ts';
import { OPINIONS } from '../../core/result/state.ts';
import { plural } from '../../core/text/text.ts';
import type { Result } from '../api-types.ts';
import { RunCost } from '../runs/run-cost.tsx';
import { TaskLink } from '../shell/sheet-links.tsx';
import { Words } from '../task/reason.tsx';
import { When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Facts, Section } from '../ui/layout.tsx';
import { Reason } from '../ui/sentence.tsx';
import { Badge, LOOKS, type Look } from '../ui/status.tsx';
import { shortCommit } from './decide.tsx';
import { RESULT_LOOKS } from './looks.ts';

const CODE = 'wrap-anywhere font-mono text-xs';
const DECIDED_BY = { aweek: 'by you', git: 'with git', agent: 'as a pull request that aweek opened' };

const VERDICTS: Record<Opinion['verdict'], Look> = {
  pending: RESULT_LOOKS['in-review'],
  approved: { ...LOOKS.completed, label: 'Approved', tone: 'good' },
  rejected: { ...LOOKS.failed, label: 'Not approved' },
  unjudged: { ...LOOKS.unconfirmed, label: 'No verdict' },
};

export function ResultFacts({ result }: { result: Result }): ReactNode {
  const { agent, cost, change, ruling, keptAt, leftOut } = result;
  const pullRequest = change?.pullRequest;
  return (
    <Facts
      className="card p-4"
      rows={{
        Agent: (
          <Link to={`/agents/${agent}`} className="flex w-fit max-w-full rounded font-medium">
            <AgentName slug={agent} />
          </Link>
        ),
        Task: (
          <TaskLink task={result} className="link">
            Its prompt and attempts
          </TaskLink>
        ),
        Cost: cost.runs > 0 && (
          <>
            <RunCost tokens={cost.tokens} costUsd={cost.usd} estimated={false} partial={cost.partial} />, in{' '}
            {plural(cost.runs, 'run')}
          </>
        ),
        Branch: change && (
          <>
            <code className={CODE}>{change.branch}</code>
            <p className="wrap-anywhere text-faint text-xs">
              At {shortCommit(change.head)}, for {change.base}
            </p>
          </>
        ),
        'Pull request':
          pullRequest && /^https?:\/\//.test(pullRequest) ? (
            <a href={pullRequest} target="_blank" rel="noreferrer" className="link wrap-anywhere">
              {pullRequest}
            </a>
          ) : (
            pullRequest
          ),
        Worktree: (keptAt || leftOut) && (
          <p className="wrap-anywhere whitespace-pre-line text-soft">{[keptAt, leftOut].filter(Boolean).join('\n')}</p>
        ),
        Decided: ruling && (
          <>
            {RESULT_LOOKS[ruling.state].label} {DECIDED_BY[ruling.through]}: <When at={ruling.at} />
            <p className="wrap-anywhere whitespace-pre-line text-soft">{ruling.note}</p>
          </>
        ),
      }}
    />
  );
}

export function Verdict({ opinion: { reviewer, verdict, text, taskId } }: { opinion: Opinion }): ReactNode {
  return (
    <Section title="Reviewer" aside={<Badge look={VERDICTS[verdict]} />}>
      <p className="text-soft">
        {reviewer} {OPINIONS[verdict]}{' '}
        {taskId && (
          <TaskLink task={{ id: taskId, agent: reviewer }} className="link underline">
            See the review
          </TaskLink>
        )}
      </p>
      {text && (verdict === 'unjudged' ? <Reason>{text}</Reason> : <Words>{text}</Words>)}
    </Section>
  );
}

export function Revisions({ result: { revisions, version, versions } }: { result: Result }): ReactNode {
  if (revisions.length === 0) return null;
  return (
    <Section title="Revisions" aside={`This is version ${version} of ${versions}`}>
      <ol className="card divide-y">
        {revisions.map(({ text, at, reviewer, runs }, index) => (
          <li key={`${runs} ${at}`} className="flex flex-col gap-1 px-4 py-3">
            <p className="text-faint text-xs">
              {reviewer ?? 'You'} sent{' '}
              <Link to={`?version=${index + 1}`} className="link underline">
                version {index + 1}
              </Link>{' '}
              back: <When at={at} />
            </p>
            {reviewer ? <Words>{text}</Words> : <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>}
          </li>
        ))}
      </ol>
    </Section>
  );
}
