// A list of files, and each one's lines. Only so many are drawn at a time, however large the patch.

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { plural } from '../../../core/text/text.ts';
import { useFocusOnMore } from '../../ui/focus-on-more.ts';
import { FoldedList } from '../../ui/folded-list.tsx';
import { queryWith } from '../../ui/query.ts';
import type { Notes } from '../notes.ts';
import { Lines } from './lines.tsx';
import { hunksOf, type PatchFile } from './patch.ts';

export interface ShownFile extends PatchFile {
  /** Shown in place of its lines, until those are asked for. */
  preview?: ReactNode;
  action?: ReactNode;
}

const FILES_AT_A_TIME = 100;
const LINES_AT_A_TIME = 500;
const LONGEST_UNFOLDED = 300;
const UNFOLDED_IN_ALL = 1200;

const idOf = ({ key }: PatchFile): string => `file-${encodeURIComponent(key)}`;

export function FileCards({ files, notes }: { files: ShownFile[]; notes?: Notes }): ReactNode {
  const [params] = useSearchParams();
  const target = params.get('at');
  const [room, setRoom] = useState(() => Math.max(FILES_AT_A_TIME, files.findIndex(({ key }) => key === target) + 1));
  const cards = useRef<HTMLDivElement>(null);
  const focusFrom = useFocusOnMore(() => cards.current?.children, room);
  const shown = files.slice(0, room);

  let unfolded = 0;
  const startsOpen = ({ lines, preview }: ShownFile): boolean => {
    const weight = preview ? LONGEST_UNFOLDED : lines.length;
    const fits = weight <= LONGEST_UNFOLDED && unfolded + weight <= UNFOLDED_IN_ALL;
    if (fits) unfolded += weight;
    return fits;
  };

  return (
    <>
      {files.length > 1 && (
        <nav aria-label={`List of ${plural(files.length, 'file')}`}>
          <FoldedList room={8}>
            {shown.map((file) => (
              <li key={file.key} className="row py-1.5">
                <Link
                  to={queryWith(params, { at: file.key })}
                  replace
                  onClick={() => goTo(document.getElementById(idOf(file)))}
                  className="covers wrap-anywhere mr-auto min-w-0 font-mono text-xs"
                >
                  {file.path}
                </Link>
                <Counts {...file} />
              </li>
            ))}
          </FoldedList>
        </nav>
      )}
      <div ref={cards} className="flex flex-col gap-2.5">
        {shown.map((file) => (
          <FileCard
            key={file.key}
            file={file}
            notes={notes}
            startsOpen={startsOpen(file)}
            isTarget={file.key === target}
          />
        ))}
      </div>
      {files.length > room && (
        <button
          type="button"
          onClick={() => {
            focusFrom(room);
            setRoom(room + FILES_AT_A_TIME);
          }}
          className="button self-center"
        >
          Show more files <span className="font-normal text-faint">{files.length - room} left</span>
        </button>
      )}
    </>
  );
}

function goTo(card: HTMLElement | null): void {
  card?.scrollIntoView();
  card?.querySelector('button')?.focus({ preventScroll: true });
}

function Counts({ added, removed }: PatchFile): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-good">+{added}</span>}
      {removed > 0 && <span className="text-bad">−{removed}</span>}
    </span>
  );
}

interface CardProps {
  file: ShownFile;
  notes?: Notes;
  startsOpen: boolean;
  isTarget: boolean;
}

function FileCard({ file, notes, startsOpen, isTarget }: CardProps): ReactNode {
  const { path, remarks, lines, preview, action } = file;
  const hasNotes = notes?.all.some(({ line }) => line?.path === path) ?? false;
  const [wanted, setOpen] = useState(startsOpen || hasNotes);
  const [asLines, setAsLines] = useState(hasNotes);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isTarget) return;
    setOpen(true);
    goTo(card.current);
  }, [isTarget]);
  const isEmpty = lines.length === 0 && !preview;
  const open = wanted && !isEmpty;
  const folded = !open && lines.length > 0 && `${plural(lines.length - 1, 'line')} folded`;

  return (
    <article ref={card} id={idOf(file)} aria-label={path} className="card scroll-mt-3 overflow-clip">
      <div className={clsx('flex items-center gap-1.5 bg-card pr-2', open && 'sticky top-0 z-10 border-b')}>
        <button
          type="button"
          aria-expanded={open}
          aria-disabled={isEmpty}
          onClick={() => setOpen(!open)}
          className="flex min-h-10 min-w-0 flex-1 items-center gap-2 rounded-xl py-1.5 pr-1 pl-2.5 text-left -outline-offset-2 aria-disabled:cursor-default"
        >
          <ChevronRight size={14} className={clsx('text-faint', open && 'rotate-90', isEmpty && 'invisible')} />
          <span className="wrap-anywhere mr-auto flex min-w-0 flex-wrap items-baseline gap-x-2 text-xs">
            <span className="font-medium font-mono">{path}</span>{' '}
            <span className="text-faint">{[...remarks, folded].filter(Boolean).join(' · ')}</span>
          </span>{' '}
          <Counts {...file} />
        </button>
        {open && preview && lines.length > 0 && (
          <button type="button" onClick={() => setAsLines(!asLines)} className="button h-7 text-xs">
            {asLines ? 'Rendered' : 'Lines'}
          </button>
        )}
        {action}
      </div>
      {open &&
        (preview && !asLines ? <div className="p-4 md:px-6">{preview}</div> : <SomeLines file={file} notes={notes} />)}
    </article>
  );
}

function SomeLines({ file: { path, lines }, notes }: { file: PatchFile; notes?: Notes }): ReactNode {
  const [room, setRoom] = useState(LINES_AT_A_TIME);
  const hunks = useMemo(() => hunksOf(lines.slice(0, room)), [lines, room]);
  const box = useRef<HTMLDivElement>(null);
  const rows = (): NodeListOf<Element> | undefined => box.current?.querySelectorAll('.diff-line');
  const focusFrom = useFocusOnMore(rows, room);
  return (
    <div ref={box}>
      <Lines path={path} hunks={hunks} notes={notes} />
      {lines.length > room && (
        <button
          type="button"
          onClick={() => {
            focusFrom(rows()?.length ?? 0);
            setRoom(room + LINES_AT_A_TIME);
          }}
          className="row w-full border-t py-2 font-medium text-faint text-xs"
        >
          Show more lines <span className="font-normal">{lines.length - room} left</span>
        </button>
      )}
    </div>
  );
}
