import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from 'react';
import { useParams } from 'react-router';
import { formatSize } from '../../core/size.ts';
import { type Transcript, useTranscript } from '../data/transcript.ts';
import { Page, Scroller } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Quotation } from '../ui/sentence.tsx';
import { Loaded, Nothing } from '../ui/states.tsx';
import { Badge, Glyph, runLook } from '../ui/status.tsx';
import { Conversation } from './conversation.tsx';
import { RunEnding } from './run-ending.tsx';
import { RunFacts } from './run-facts.tsx';

const NEAR_THE_END = 80;

export default function RunPage(): ReactNode {
  const { slug = '', id = '' } = useParams();
  const { query, showEarlier } = useTranscript(slug, id);
  const run = query.data?.run;
  return (
    <Page
      title={run?.title ?? 'Run'}
      trail={[
        ['Team', '/agents'],
        [slug, `/agents/${slug}/activity`],
      ]}
      actions={
        <span role="status" className="flex">
          {run && <Badge look={runLook(run)} />}
        </span>
      }
    >
      <Loaded query={query}>
        {(transcript) => <Reader key={id} transcript={transcript} showEarlier={showEarlier} />}
      </Loaded>
    </Page>
  );
}

/** Keeps the end of a run that was opened live in view, unless the reader has scrolled up from it. */
function useFollowing(live: boolean): RefObject<HTMLElement | null> {
  const scroller = useRef<HTMLElement>(null);
  const openedLive = useRef(live);
  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view?.firstElementChild || !openedLive.current) return;
    let height = 0;
    const observer = new ResizeObserver(() => {
      if (height - view.scrollTop - view.clientHeight < NEAR_THE_END) view.scrollTop = view.scrollHeight;
      height = view.scrollHeight;
    });
    observer.observe(view.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return scroller;
}

function Reader({ transcript, showEarlier }: { transcript: Transcript; showEarlier: () => void }): ReactNode {
  const { run, lines, hidden, start, size, issues } = transcript;
  // Whoever has followed the run is at its end, and anyone else begins at the top.
  const [wasFollowed] = useState(!run.outcome);
  const ending = run.reason && <RunEnding run={run} />;
  const look = runLook(run);
  const lastWords = lines.findLast((line) => line.type === 'text' && !line.subagent);
  const repeats = lastWords?.type === 'text' && lastWords.text.trim() === run.summary?.trim();
  return (
    <Scroller ref={useFollowing(!run.outcome)} label="Run" className="flex-1">
      <div className="mx-auto grid max-w-6xl items-start gap-x-10 gap-y-6 p-4 md:p-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        {ending && !wasFollowed && <div className="min-w-0 lg:col-span-2">{ending}</div>}
        <div className="flex min-w-0 flex-col gap-6 lg:sticky lg:top-6 lg:order-last">
          <RunFacts run={run} />
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          {(hidden > 0 || start > 0) && (
            <button type="button" onClick={showEarlier} className="button self-center">
              Show earlier <span className="font-normal text-faint">of {formatSize(size)}</span>
            </button>
          )}
          {run.outcome && size === 0 && issues.length === 0 && (
            <Nothing>This run has no transcript. Old ones are removed, after the time that Settings shows.</Nothing>
          )}
          <Conversation run={run} lines={lines.slice(hidden)} />
          {ending && wasFollowed ? (
            ending
          ) : (
            <div className="flex gap-3 border-t pt-4">
              <span className="flex h-5 justify-center pt-0.5 md:w-8">
                <Glyph look={look} size={16} />
              </span>
              <div className="flex min-w-0 flex-1 flex-col gap-1">
                <p className="font-semibold">{run.outcome ? look.label : 'Working. New steps appear here.'}</p>
                {run.outcome === 'completed' && run.summary && !repeats && (
                  <Quotation>
                    <Markdown>{run.summary}</Markdown>
                  </Quotation>
                )}
              </div>
            </div>
          )}
        </div>
      </div>
    </Scroller>
  );
}
