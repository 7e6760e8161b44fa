// What a result consists of: its files and its change, or only what its last revision did to them.
import { type ReactNode, useMemo } from 'react';
import { Link, useSearchParams } from 'react-router';
import { formatSize } from '../../core/size.ts';
import { plural } from '../../core/text/text.ts';
import type { Result } from '../api-types.ts';
import { FileLink } from '../shell/sheet-links.tsx';
import { Nothing } from '../ui/folded-list.tsx';
import { Section } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Banner } from '../ui/states.tsx';
import { short } from './decide.tsx';
import { FileCards } from './diff/file-cards.tsx';
import { filesOfPatch, wholeFile } from './diff/patch.ts';
import type { Notes } from './notes.ts';

interface Props {
  result: Result;
  /** Absent if the result cannot be sent back. */
  notes?: Notes;
}

export default function Work({ result, notes }: Props): ReactNode {
  const [params] = useSearchParams();
  const { sinceLast, version, change, files } = result;
  const onlyLast = sinceLast && params.has('changes');
  const ofVersion = params.has('version') ? `version=${version}` : '';
  const tab =
    'button aria-[current=true]:border-line-strong aria-[current=true]:bg-selected aria-[current=true]:text-ink';
  return (
    <>
      {sinceLast && (
        <nav aria-label="Compare" className="flex flex-wrap gap-1.5">
          <Link to={`?${ofVersion}`} aria-current={!onlyLast} className={tab}>
            The whole result
          </Link>
          <Link
            to={`?${[ofVersion, 'changes=last'].filter(Boolean).join('&')}`}
            aria-current={!!onlyLast}
            className={tab}
          >
            Since version {version - 1}
          </Link>
        </nav>
      )}
      {onlyLast ? (
        <Section title={`Since version ${version - 1}`}>
          <Patch diff={sinceLast.diff} notes={notes} />
        </Section>
      ) : (
        <>
          {files.length > 0 && <Files result={result} notes={notes} />}
          {change && (
            <Section title="Change" aside={change.size}>
              {change.truncated && (
                <Banner
                  title="The middle of the diff is left out"
                  command={`git diff ${short(change.fork)} ${short(change.head)}`}
                >
                  It is too large to show. This command prints all of it.
                </Banner>
              )}
              <Patch diff={change.diff} expected={change.truncated ? change.files : undefined} notes={notes} />
            </Section>
          )}
        </>
      )}
    </>
  );
}

function Patch({ diff, expected, notes }: { diff: string; expected?: { path: string }[]; notes?: Notes }): ReactNode {
  const files = useMemo(() => filesOfPatch(diff, expected), [diff, expected]);
  return files.length > 0 ? (
    <FileCards files={files} notes={notes} />
  ) : (
    <Nothing>There is no difference to show.</Nothing>
  );
}

function Files({ result: { agent, files, moreFiles }, notes }: Props): ReactNode {
  const shown = useMemo(
    () =>
      files.map(({ path, name, size, text, truncated }) => ({
        ...wholeFile(name, text),
        remarks: [formatSize(size), ...(truncated ? ['Only its start is shown'] : [])],
        preview: text && /\.(md|markdown)$/i.test(name) ? <Markdown>{text}</Markdown> : undefined,
        action: path.startsWith(`.aweek/agents/${agent}/artifacts/`) && (
          <FileLink file={{ agent, path }} aria-label={`Open ${name}`} className="button h-7 text-xs">
            Open
          </FileLink>
        ),
      })),
    [agent, files],
  );
  return (
    <Section title="Files" aside={plural(files.length + moreFiles, 'file')}>
      <FileCards files={shown} notes={notes} />
      {moreFiles > 0 && (
        <Link to={`/agents/${agent}/deliverables`} className="link">
          See the other {plural(moreFiles, 'file')} among the deliverables of {agent}
        </Link>
      )}
    </Section>
  );
}
