// What the owner can do with a result, as commands.

import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { RESOLVE } from '../../core/result/state.ts';
import type { Result } from '../api-types.ts';
import { Command } from '../ui/command.tsx';
import { Section } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Nothing } from '../ui/states.tsx';
import { NoteBox } from './note-box.tsx';
import { keyOfLine, type Notes, nameOfLine, reviseCommand, writtenOf } from './notes.ts';

export const shortCommit = (commit: string): string => commit.slice(0, 12);

const isLatest = ({ version, versions }: Result): boolean => version === versions;
// The one in core/task/task.ts would bring the schema library into the page.
const hasEnded = ({ status }: Result): boolean => ['completed', 'failed', 'skipped'].includes(status);

export function canBeRevised(result: Result): boolean {
  return isLatest(result) && hasEnded(result) && result.cost.runs > 0 && !result.change?.continuedBy;
}

const NOTES_ID = 'notes';

/** For where the notes and their command lie below a long diff. */
export function showNotes(): void {
  const notes = document.getElementById(NOTES_ID);
  notes?.scrollIntoView();
  notes?.focus();
}

export function Decide({ result, notes }: { result: Result; notes: Notes & { isKept: boolean } }): ReactNode {
  const { id, state, status, change, canBeAccepted } = result;
  const later = change?.continuedBy ?? (isLatest(result) ? undefined : id);
  if (later) {
    return (
      <Nothing>
        {later === id ? 'This version was sent back.' : 'A later run of its routine has continued this change.'}{' '}
        <Link to={`/results/${later}`} className="link underline">
          Read the latest
        </Link>
      </Nothing>
    );
  }
  if (!hasEnded(result)) return <Nothing>Once the task has ended, you can accept, revise or discard it.</Nothing>;
  const isUndecided = state !== 'accepted' && state !== 'discarded';
  return (
    <>
      {canBeAccepted && isUndecided && <Accept id={id} change={change} />}
      {canBeRevised(result) && (
        <div id={NOTES_ID} tabIndex={-1} className="scroll-mt-4 outline-none">
          <SendBack result={result} notes={notes} />
        </div>
      )}
      {isUndecided && (status !== 'skipped' || change) && (
        <Section title="Discard">
          <Command>{aweek('discard', id)}</Command>
        </Section>
      )}
      {state === 'discarded' && (
        <Section title="Bring it back">
          <Command>{aweek('discard', id, '--undo')}</Command>
        </Section>
      )}
    </>
  );
}

/** The command names the head that is on show. The page is live, so a new head is not offered without a word. */
function Accept({ id, change }: Pick<Result, 'id' | 'change'>): ReactNode {
  const [read, setRead] = useState(change?.head);
  if (!change) {
    return (
      <Section title="Accept">
        <Command>{aweek('accept', id)}</Command>
      </Section>
    );
  }
  const accept = ['accept', id, '--head', shortCommit(change.head)];
  return (
    <Section title="Accept">
      {read === change.head ? (
        <>
          {!change.pullRequest && (
            <>
              <p className="wrap-anywhere text-faint text-xs">Merge it into {change.base}:</p>
              <Command>{aweek(...accept)}</Command>
            </>
          )}
          <p className="text-faint text-xs">
            {change.pullRequest ? 'Add it to its pull request:' : 'Or open a pull request:'}
          </p>
          <Command>{aweek(...accept, '--pr')}</Command>
        </>
      ) : (
        <div role="alert" className="flex flex-col items-start gap-2 rounded-xl border border-warn/20 bg-warn/5 p-3">
          <p>
            The change has moved on to {shortCommit(change.head)} while this page was open. The diff is the new one.
          </p>
          <button type="button" onClick={() => setRead(change.head)} className="button">
            I have read it
          </button>
        </div>
      )}
    </Section>
  );
}

function SendBack({
  result: { id, change },
  notes,
}: {
  result: Result;
  notes: Notes & { isKept: boolean };
}): ReactNode {
  const written = writtenOf(notes.all);
  const onLines = written.flatMap(({ line, text }) => (line ? { line, text } : []));
  return (
    <Section title="Send it back">
      <NoteBox notes={notes} aria-label="Note on the whole result" placeholder="What should change?" />
      {onLines.length === 0 ? (
        <p className="text-faint text-xs">To write a note on a line, press its number.</p>
      ) : (
        <ul aria-label="Notes on lines" className="card divide-y">
          {onLines.map(({ line, text }) => (
            <li key={keyOfLine(line)} className="flex items-start py-1.5 pr-1 pl-3">
              <div className="wrap-anywhere min-w-0 flex-1">
                <p className="text-faint text-xs">{nameOfLine(line)}</p>
                <p className="line-clamp-2">{text}</p>
              </div>
              <button
                type="button"
                aria-label={`Remove the note on ${nameOfLine(line)}`}
                onClick={() => notes.remove(line)}
                className="icon-button"
              >
                <X size={14} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {!notes.isKept && <p className="text-warn text-xs">This browser does not store notes, so a reload loses them.</p>}
      <Command multiline>
        {written.length === 0 && change?.conflicts ? aweek('revise', id, RESOLVE) : reviseCommand(id, written)}
      </Command>
    </Section>
  );
}
