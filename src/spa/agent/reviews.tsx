import clsx from 'clsx';
import { CalendarOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { describePrice } from '../../core/budget/forecast.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { AgentReview } from '../../core/review/review.ts';
import { inline, prose, quoted } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import { LoadedWeek, WeekBar } from '../calendar/week-bar.tsx';
import { useReview } from '../data/queries.ts';
import { FileLink, TaskLink } from '../shell/sheet-links.tsx';
import { Command } from '../ui/command.tsx';
import { listCounts } from '../ui/counts.ts';
import { FoldedList } from '../ui/folded-list.tsx';
import { Found, Marked, useSoughtTerms } from '../ui/found.tsx';
import { Body, Figure, Figures, Section } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { type Look, StatusIcon, taskLook } from '../ui/status.tsx';
import { AcceptedWork, hasAcceptance } from './accepted-work.tsx';

export function Reviews({ agent }: { agent: string }): ReactNode {
  const [params] = useSearchParams();
  return (
    <LoadedWeek query={useReview({ agent, week: params.get('week') ?? undefined })}>
      {({ period, agents: [review] }) => (
        <>
          <WeekBar week={period} />
          {review && review.figures.planned + review.figures.runs > 0 ? (
            <Review {...review} />
          ) : (
            <Empty icon={CalendarOff} title="A quiet week">
              Nothing was planned, and nothing ran.
            </Empty>
          )}
        </>
      )}
    </LoadedWeek>
  );
}

function Review({
  agent,
  figures,
  forecast,
  acceptance,
  done,
  undone,
  deliverables,
  objectives,
  feedback,
}: AgentReview): ReactNode {
  const [params] = useSearchParams();
  const { planned, completed, verified, unconfirmed, failed, skipped, blocked, open, runs, tokens, costUsd } = figures;
  return (
    <Body>
      <Figures>
        <Figure label="Done" value={`${completed} of ${planned}`}>
          {verified} verified by a check{unconfirmed > 0 && `, ${unconfirmed} unconfirmed`}
        </Figure>
        <Figure label="Not done" value={failed + skipped + blocked + open}>
          {listCounts({ failed, skipped, blocked, open }) || 'Nothing is left over'}
        </Figure>
        <Figure label="Tokens" value={formatTokens(tokens)}>
          {forecast ? `Forecast: ${describePrice(forecast)}` : 'There was no forecast'}
        </Figure>
        <Figure label="Cost" value={formatUsd(costUsd)}>
          In {plural(runs, 'run')}, at list price
        </Figure>
      </Figures>
      <Found query={params.get('find') ?? undefined} className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
        <div className="flex min-w-0 flex-col gap-6">
          <Part title="Not done">
            {undone.map((task) => (
              <TaskRow key={task.taskId} agent={agent} look={taskLook(task)} words={task.reason} {...task} />
            ))}
          </Part>
          <Part title="Done">
            {done.map((task) => (
              <TaskRow
                key={task.taskId}
                agent={agent}
                look={taskLook({ ...task, status: 'completed' })}
                words={prose(quoted(task.summary), task.refused)}
                {...task}
              />
            ))}
          </Part>
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          {acceptance && hasAcceptance(acceptance) && (
            <Section title="Results">
              <div className="card px-4 py-3">
                <AcceptedWork figures={acceptance} />
              </div>
            </Section>
          )}
          <Part title="Objectives">
            {objectives.map((objective) => (
              <li key={objective.objectiveId} className="flex justify-between gap-3 px-4 py-2.5">
                <span className="truncate font-medium">{objective.objectiveId}</span>
                <span className="shrink-0 text-faint">
                  {objective.completed} of {objective.planned} done
                </span>
              </li>
            ))}
          </Part>
          <Part title="Deliverables">
            {deliverables.map(({ path }) => (
              <li key={path} className="row">
                <FileLink file={{ agent, path }} className="covers truncate font-medium">
                  {path.split('/').at(-1)}
                </FileLink>
              </li>
            ))}
          </Part>
          <Part title="Your feedback">
            {feedback.map(({ text, taskId, title }) => (
              <li key={taskId + text} className="px-4 py-2.5">
                <p>
                  <Marked>{text}</Marked>
                </p>
                <p className="text-faint text-xs">{title}</p>
              </li>
            ))}
          </Part>
        </div>
      </Found>
    </Body>
  );
}

function Part({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  const isSearched = useSoughtTerms().length > 0;
  if (children.length === 0) return null;
  return (
    <Section title={title}>
      <FoldedList room={isSearched ? children.length : 8}>{children}</FoldedList>
    </Section>
  );
}

interface TaskRowProps {
  agent: string;
  taskId: string;
  title: string;
  look: Look;
  words?: string;
  mend?: string;
}

function TaskRow({ agent, taskId, title, look, words, mend }: TaskRowProps): ReactNode {
  const isSearched = useSoughtTerms().length > 0;
  return (
    <li className="row items-start">
      <StatusIcon look={look} className="mt-0.75" />
      <div className="min-w-0">
        <TaskLink task={{ id: taskId, agent }} className="covers block truncate font-medium">
          <Marked>{title}</Marked>
        </TaskLink>
        <p className={clsx('text-faint text-xs', !isSearched && 'line-clamp-2')}>
          <Marked>{words ? inline(words) : look.label}</Marked>
        </p>
        {mend && <Command className="mt-2">{mend}</Command>}
      </div>
    </li>
  );
}
