import { type Cadence, marksOf } from './cadence.ts';
import type { Job } from './job.ts';

type Value = string | number | boolean | Value[] | { [key: string]: Value };

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function linesOf(value: Value): string[] {
  if (typeof value === 'string') return [`<string>${escapeXml(value)}</string>`];
  if (typeof value === 'number') return [`<integer>${value}</integer>`];
  if (typeof value === 'boolean') return [`<${value}/>`];
  const [tag, inner] = Array.isArray(value)
    ? ['array', value.flatMap(linesOf)]
    : ['dict', Object.entries(value).flatMap(([key, item]) => [`<key>${key}</key>`, ...linesOf(item)])];
  return [`<${tag}>`, ...inner.map((line) => `  ${line}`), `</${tag}>`];
}

function timingOf(cadence?: Cadence): Record<string, Value> {
  if (!cadence) return { KeepAlive: true };
  const firing = (mark: number): Value => (cadence.unit === 'hour' ? { Hour: mark, Minute: 0 } : { Minute: mark });
  return {
    StartCalendarInterval: marksOf(cadence).map(firing),
    // The launcher exits at once and leaves the tick behind.
    AbandonProcessGroup: true,
    // The default would hold a wake back for up to ten seconds.
    ThrottleInterval: 1,
  };
}

export function plistFor(job: Job, cadence?: Cadence): string {
  return plistOf(job.label, job.launcher, timingOf(cadence));
}

export function oneOffPlist(label: string, script: string): string {
  return plistOf(label, script, {});
}

function plistOf(label: string, script: string, timing: Record<string, Value>): string {
  const agent = { Label: label, ProgramArguments: ['/bin/sh', script], RunAtLoad: true, ...timing };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0">',
    ...linesOf(agent),
    '</plist>\n',
  ].join('\n');
}
