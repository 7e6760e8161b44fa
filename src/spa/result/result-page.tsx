import { lazy, type ReactNode, Suspense } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { asName } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import type { Result } from '../api-types.ts';
import { useResult, useTask } from '../data/queries.ts';
import { Check } from '../task/history.tsx';
import { Why } from '../task/why.tsx';
import { Banner } from '../ui/banner.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Quotation, Sentence } from '../ui/sentence.tsx';
import { Loaded, Loading } from '../ui/states.tsx';
import { Badge, LOOKS, taskLook } from '../ui/status.tsx';
import { canBeRevised, Decide, showNotes } from './decide.tsx';
import { RESULT_LOOKS } from './looks.ts';
import { useNotes, writtenOf } from './notes.ts';
import { ResultFacts, Revisions, Verdict } from './story.tsx';

const Work = lazy(() => import('./work.tsx'));

export default function ResultPage(): ReactNode {
  const { id = '' } = useParams();
  const version = useSearchParams()[0].get('version') ?? undefined;
  const query = useResult({ id, version });
  const result = query.data;
  const look = result && (result.state === 'none' ? taskLook(result) : RESULT_LOOKS[result.state]);
  return (
    <Page
      title={result?.title ?? 'Result'}
      trail={[['Results', '/results']]}
      actions={
        <span role="status" className="flex">
          {look && <Badge look={look} />}
        </span>
      }
    >
      <Loaded query={query}>{(loaded) => <Reader key={`${id} ${version}`} result={loaded} />}</Loaded>
    </Page>
  );
}

function Reader({ result }: { result: Result }): ReactNode {
  const { id, status, summary, check, opinion, files, change, sinceLast, version, versions } = result;
  const notes = useNotes(id, result.revisions);
  const written = writtenOf(notes.all).length;
  // The last words of a run that failed or stopped say nothing of a result.
  const hasSummary =
    summary && (status === 'completed' || version < versions || result.canBeAccepted || result.state === 'revising');
  return (
    <Body>
      <div className="grid items-start gap-x-8 gap-y-6 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <div className="flex min-w-0 flex-col gap-6">
          {version === versions && <Standing result={result} />}
          <Warnings change={change} />
          {hasSummary && (
            <Section title="Summary">
              <Quotation>
                <Markdown>{summary}</Markdown>
              </Quotation>
            </Section>
          )}
          <ResultFacts result={result} />
          <Check verify={check && { command: check.command }} check={check} />
          {opinion && <Verdict opinion={opinion} />}
          <Revisions result={result} />
          {(files.length > 0 || change || sinceLast) && (
            <Suspense fallback={<Loading />}>
              <Work result={result} notes={canBeRevised(result) ? notes : undefined} />
            </Suspense>
          )}
          {written > 0 && canBeRevised(result) && (
            <button
              type="button"
              onClick={showNotes}
              className="button sticky bottom-3 z-20 self-end shadow-sheet xl:hidden"
            >
              Go to your {plural(written, 'note')}
            </button>
          )}
        </div>
        <aside
          aria-label="Your decision"
          className="flex min-w-0 flex-col gap-6 xl:sticky xl:top-5 xl:-m-1 xl:max-h-[calc(100dvh-7rem)] xl:overflow-y-auto xl:p-1"
        >
          <Decide result={result} notes={notes} />
        </aside>
      </div>
    </Body>
  );
}

/** Why there is no result yet, or how far the one that there is can be trusted. */
function Standing({ result: { id, agent, status, proof } }: { result: Result }): ReactNode {
  return (
    <Loaded query={useTask({ id, agent })}>
      {(details) => {
        if (status !== 'completed' || details.denials.length > 0) return <Why {...details} />;
        return details.task.unconfirmed ? (
          <Banner icon={LOOKS.unconfirmed.icon} title="Nothing says that this succeeded">
            {proof}
          </Banner>
        ) : (
          !details.task.verified && <p className="text-faint">{proof}</p>
        );
      }}
    </Loaded>
  );
}

function Warnings({ change }: Pick<Result, 'change'>): ReactNode {
  const { warnings = [], conflicts, base } = change ?? {};
  const where = conflicts?.length ? `It conflicts in ${conflicts.map(asName).join(', ')}. ` : '';
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {warnings.map((warning) => (
        <Banner key={warning} title={<Sentence>{warning}</Sentence>} />
      ))}
      {conflicts && (
        <Banner title={`It could not be merged into ${base} as it is`}>
          {where}Send it back, and the agent begins with {base} merged in.
        </Banner>
      )}
    </div>
  );
}
