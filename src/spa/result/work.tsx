// What a result consists of: its files and its change, or only what its last revision did to them.

import { type ReactNode, useMemo } from 'react';
import { Link, useSearchParams } from 'react-router';
import { formatSize } from '../../core/size.ts';
import { plural } from '../../core/text/text.ts';
import type { Result } from '../api-types.ts';
import { isMarkdown } from '../deliverables/addresses.ts';
import { InlineDeliverable } from '../deliverables/file-view.tsx';
import { FileLink } from '../shell/sheet-links.tsx';
import { Banner } from '../ui/banner.tsx';
import { Section } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Nothing } from '../ui/states.tsx';
import { ChoiceLink } from './choice-link.tsx';
import { shortCommit } from './decide.tsx';
import { FileCards, type ShownFile } from './diff/file-cards.tsx';
import { filesOfPatch, isCut, wholeFile } from './diff/patch.ts';
import type { Notes } from './notes.ts';

interface Props {
  result: Result;
  /** Absent if the result cannot be sent back. */
  notes?: Notes;
}

export default function Work({ result, notes }: Props): ReactNode {
  const [params] = useSearchParams();
  const { sinceLast, version, change, files, revisions } = result;
  const onlyLast = sinceLast && params.has('changes');
  const ofVersion = params.has('version') ? `version=${version}` : '';
  return (
    <>
      {sinceLast && (
        <nav aria-label="Compare" className="flex flex-wrap gap-1.5">
          <ChoiceLink to={`?${ofVersion}`} isChosen={!onlyLast}>
            The whole result
          </ChoiceLink>
          <ChoiceLink to={`?changes=last${ofVersion && `&${ofVersion}`}`} isChosen={!!onlyLast}>
            Since version {version - 1}
          </ChoiceLink>
        </nav>
      )}
      {onlyLast ? (
        <Section title={`Since version ${version - 1}`}>
          <Patch
            diff={sinceLast.diff}
            ends={change && [revisions[version - 2]?.head ?? change.fork, change.head]}
            notes={notes}
          />
        </Section>
      ) : (
        <>
          {files.length > 0 && <Files result={result} notes={notes} />}
          {change && (
            <Section title="Change" aside={change.size}>
              <Patch
                diff={change.diff}
                ends={[change.fork, change.head]}
                expected={change.truncated ? change.files : undefined}
                notes={notes}
              />
            </Section>
          )}
        </>
      )}
    </>
  );
}

interface PatchProps {
  diff: string;
  /** The commits that it lies between. */
  ends?: string[];
  expected?: { path: string }[];
  notes?: Notes;
}

function Patch({ diff, ends, expected, notes }: PatchProps): ReactNode {
  const [files, lacksMiddle] = useMemo(() => [filesOfPatch(diff, expected), isCut(diff)] as const, [diff, expected]);
  if (files.length === 0) return <Nothing>There is no difference to show.</Nothing>;
  return (
    <>
      {lacksMiddle && (
        <Banner
          title="The middle of the diff is left out"
          command={ends && `git diff ${ends.map(shortCommit).join(' ')}`}
        >
          It is too large to show here.
        </Banner>
      )}
      <FileCards files={files} notes={notes} />
    </>
  );
}

/** Only what still lies in the deliverables folder is served. An earlier version's files come as text alone. */
function shownFile(agent: string, { path, name, size, text, truncated }: Result['files'][number]): ShownFile {
  const file = path.startsWith(`.aweek/agents/${agent}/artifacts/`) ? { agent, path } : undefined;
  const markdown = text && isMarkdown(name) && <Markdown file={file}>{text}</Markdown>;
  const isNoPlainText = text === undefined || /\.([ct]sv|html?|svg)$/i.test(name);
  return {
    ...wholeFile(name, text),
    remarks: [formatSize(size), ...(truncated ? ['Only its start is shown'] : [])],
    preview: markdown || (file && isNoPlainText && <InlineDeliverable {...file} />),
    action: file && (
      <FileLink file={file} aria-label={`Open ${name}`} className="button h-7 text-xs">
        Open
      </FileLink>
    ),
  };
}

function Files({ result: { agent, files, moreFiles }, notes }: Props): ReactNode {
  const shown = useMemo(() => files.map((file) => shownFile(agent, file)), [agent, files]);
  return (
    <Section title="Files" aside={plural(files.length + moreFiles, 'file')}>
      <FileCards files={shown} notes={notes} />
      {moreFiles > 0 && (
        <Link to={`/agents/${agent}/deliverables`} className="link">
          {plural(moreFiles, 'more file')}: see all the deliverables of {agent}
        </Link>
      )}
    </Section>
  );
}
