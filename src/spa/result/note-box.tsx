import type { ComponentProps, ReactNode } from 'react';
import type { Line, Notes } from './notes.ts';

const LONGEST_NOTE = 4000;

/** Every key that is typed is kept, so there is nothing to save. */
export function NoteBox({
  notes,
  line,
  ...rest
}: { notes: Notes; line?: Line } & ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      rows={2}
      maxLength={LONGEST_NOTE}
      value={notes.textAt(line) ?? ''}
      onChange={({ target }) => notes.write(line, target.value)}
      // Safari on a phone zooms in on a field with smaller type.
      className="field-sizing-content block min-h-14 w-full min-w-0 rounded-lg border border-line-strong bg-card px-2.5 py-1.5 font-sans pointer-coarse:text-[16px] text-ink text-sm placeholder:text-faint"
      {...rest}
    />
  );
}
