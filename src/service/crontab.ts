// The text of a crontab. Lines that are not aweek's keep their bytes, so the table is handled as Latin-1.
import { shellQuote } from '../core/text/text.ts';
import type { Cadence } from './cadence.ts';
import type { Job } from './job.ts';

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function markerOf(job: Job): string {
  return asBytes(`# aweek:project-${job.kind}:${job.projectDir}`);
}

export function cronLine(job: Job, cadence?: Cadence): string {
  const when = !cadence
    ? '@reboot'
    : cadence.unit === 'minute'
      ? `*/${cadence.step} * * * *`
      : `0 */${cadence.step} * * *`;
  // Cron reads `%` before the shell does, even inside quotes.
  return asBytes(`${when} /bin/sh ${shellQuote(job.launcher).replaceAll('%', '\\%')}`);
}

/** The owner may have deleted aweek's line and left the marker, so the line below a marker has to look the part. */
function isOwnLine(line: string | undefined): line is string {
  return /\/aweek\/jobs\/[0-9a-f]{12}\/| heartbeat --all --project-dir /.test(line ?? '');
}

/** The line under the job's marker, which may be aweek 0.2's or commented out. */
export function entryIn(table: string, job: Job): string | undefined {
  const lines = table.split('\n');
  const marker = markerOf(job);
  return lines.find((line, index) => lines[index - 1] === marker && isOwnLine(line));
}

/** The table with the job's entry replaced where it stood, added at the end, or, given no line, taken out. */
export function withEntry(table: string, job: Job, line: string | undefined): string {
  const marker = markerOf(job);
  const lines = table === '' ? [] : table.replace(/\n$/, '').split('\n');
  const kept = lines.filter((text, index) => text !== marker && !(lines[index - 1] === marker && isOwnLine(text)));
  const place = lines.includes(marker) ? lines.indexOf(marker) : kept.length;
  if (line !== undefined) kept.splice(place, 0, marker, line);
  return kept.map((text) => `${text}\n`).join('');
}
