// A journal is one markdown file a day, with a section for each run.

import type { Run } from '../outcome/run.ts';
import { asName, quotes, withoutBars } from '../text/quote.ts';
import { oneLine, printable } from '../text/text.ts';
import { formatLocal } from '../time/time.ts';

const MAX_FILES_NAMED = 10;

/** What the agent said is quoted, so that no line of it can pass for the start of another entry. */
export function journalEntry(run: Run, timeZone: string): string {
  const time = formatLocal(run.endedAt ?? run.startedAt, timeZone).slice(-5);
  const said = [run.reason && withoutBars(run.reason), quotes(run.reason, run.summary ?? '') ? undefined : run.summary];
  const files = run.files?.length ? `Files: ${run.files.slice(0, MAX_FILES_NAMED).join(', ')}` : undefined;
  const lines = [...said, files].flatMap(
    (text) =>
      text
        ?.trim()
        .split(/\r\n?|[\n\u2028\u2029]/)
        .map(printable) ?? [],
  );
  const heading = `## ${time} ${asName(oneLine(run.title))}: ${run.outcome} (${run.id})`;
  return [heading, '', ...lines.map((line) => `> ${line}`.trimEnd())].join('\n').trimEnd();
}

/** The sections of a day's journal, and whatever the owner wrote above them. */
export function journalEntries(markdown: string): string[] {
  return markdown
    .replace(/^\s*# .*/, '')
    .split(/^(?=## )/m)
    .map((entry) => entry.trim())
    .filter(Boolean);
}
