// One file's lines, with the owner's notes under them.
import 'react-diff-view/style/index.css';
import './diff.css';
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import {
  type ChangeData,
  Decoration,
  Diff,
  type EventMap,
  type GutterOptions,
  getChangeKey,
  Hunk,
  type HunkData,
  type HunkTokens,
  type TokenNode,
} from 'react-diff-view';
import { flushSync } from 'react-dom';
import { NoteBox } from '../note-box.tsx';
import { type Line, type Notes, nameOfLine } from '../notes.ts';

const SIGNS = { insert: '+', delete: '−', normal: '' };
const NUMBER_BUTTONS = '.diff-gutter button';

function lineOf(path: string, change: ChangeData): Line {
  const number = change.type === 'normal' ? change.newLineNumber : change.lineNumber;
  return { path, number, removed: change.type === 'delete', code: change.content };
}

/** A grammar's own class names, such as `table`, mean something else on this page. */
function drawToken({ type, value, children, properties }: TokenNode, index: number): ReactNode {
  if (type === 'text') return value;
  return (
    <span key={index} data-token={type === 'edit' ? 'edit' : properties?.className?.join(' ')}>
      {value || children?.map(drawToken)}
    </span>
  );
}
const renderToken = (token: TokenNode, _: unknown, index: number): ReactNode => drawToken(token, index);

/** The lines show at once, and their colours follow. */
function useTokens(path: string, hunks: HunkData[]): HunkTokens | undefined {
  const [found, setFound] = useState<{ hunks: HunkData[]; tokens: HunkTokens }>();
  useEffect(() => {
    const stop = new AbortController();
    import('./highlight.ts')
      .then(({ highlightHunks }) => highlightHunks(path, hunks, stop.signal))
      .then((tokens) => stop.signal.aborted || setFound({ hunks, tokens }))
      .catch(() => setFound(undefined));
    return () => stop.abort();
  }, [path, hunks]);
  return found?.hunks === hunks ? found.tokens : undefined;
}

/** A file is one stop for Tab, and the arrow keys move between its lines. */
function moveBetweenLines(event: KeyboardEvent<HTMLButtonElement>): void {
  const buttons = [...(event.currentTarget.closest('table')?.querySelectorAll<HTMLElement>(NUMBER_BUTTONS) ?? [])];
  const at = buttons.indexOf(event.currentTarget);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
}

export function Lines({ path, hunks, notes }: { path: string; hunks: HunkData[]; notes?: Notes }): ReactNode {
  const tokens = useTokens(path, hunks);
  const changes = useMemo(() => hunks.flatMap((hunk) => hunk.changes), [hunks]);
  // The rows are drawn again only if their props change, which a key typed into a note must not cause.
  const latest = useRef(notes);
  useEffect(() => {
    latest.current = notes;
  });
  const takesNotes = notes !== undefined;

  const gutterEvents = useMemo(
    (): EventMap => ({
      onClick({ change }, { currentTarget }) {
        if (!change || !latest.current) return;
        const { write, textAt } = latest.current;
        const line = lineOf(path, change);
        // A phone opens its keyboard only if the focus moves within the tap itself.
        flushSync(() => write(line, textAt(line) ?? ''));
        currentTarget.closest('tr')?.nextElementSibling?.querySelector('textarea')?.focus();
      },
    }),
    [path],
  );

  const renderGutter = useCallback(
    ({ change, side }: GutterOptions): ReactNode => {
      if (side === 'new') return SIGNS[change.type];
      const line = lineOf(path, change);
      if (!takesNotes) return line.number;
      return (
        <button
          type="button"
          tabIndex={change === changes[0] ? 0 : -1}
          aria-label={`Write a note on ${nameOfLine(line)}`}
          onKeyDown={moveBetweenLines}
        >
          {line.number}
        </button>
      );
    },
    [path, takesNotes, changes],
  );

  const noted = notes?.all.some(({ line }) => line?.path === path) ? changes : [];
  const widgets = noted.flatMap((change) => {
    const line = lineOf(path, change);
    const key = getChangeKey(change);
    return notes?.textAt(line) === undefined ? [] : [[key, <LineNote key={key} notes={notes} line={line} />]];
  });
  const isWhole = changes.every(({ type }) => type === 'normal');

  return (
    <Diff
      viewType="unified"
      diffType="modify"
      hunks={hunks}
      tokens={tokens}
      widgets={Object.fromEntries(widgets)}
      gutterEvents={gutterEvents}
      renderGutter={renderGutter}
      renderToken={renderToken}
    >
      {() =>
        hunks.flatMap((hunk) => [
          ...(isWhole ? [] : [<Decoration key={`head ${hunk.content}`}>{hunk.content}</Decoration>]),
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

function LineNote({ notes, line }: { notes: Notes; line: Line }): ReactNode {
  function leave(from: HTMLElement, remove: boolean): void {
    from.closest('tr')?.previousElementSibling?.querySelector<HTMLElement>(NUMBER_BUTTONS)?.focus();
    if (remove) notes.remove(line);
  }
  return (
    <div className="flex items-start gap-1 border-y bg-muted py-2 pr-1 pl-3">
      <NoteBox
        notes={notes}
        line={line}
        aria-label={`Note on ${nameOfLine(line)}`}
        placeholder="What should change here?"
        onKeyDown={({ key, currentTarget }) => key === 'Escape' && leave(currentTarget, !currentTarget.value.trim())}
      />
      <button
        type="button"
        aria-label="Remove this note"
        onClick={({ currentTarget }) => leave(currentTarget, true)}
        className="icon-button"
      >
        <X size={14} />
      </button>
    </div>
  );
}
