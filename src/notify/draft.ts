// A draft as the owner must see it before approving from afar: its tasks, its commands in full, and its price.

import type { Notification } from '../core/notification.ts';
import { commandsOf, type Task } from '../core/task/task.ts';
import { inQuotes } from '../core/text/quote.ts';
import { clip, literal, oneLine } from '../core/text/text.ts';
import { formatLocal } from '../core/time/time.ts';
import { draftsOf, revisionOf } from '../store/records/drafts.ts';
import { readForecast } from '../store/records/forecast.ts';
import type { Delivery } from './channel.ts';

/** The owner knows their own prompts. An agent's is what they are asked to approve. */
const OWN_PROMPT_SHOWN = 300;
const AGENTS_PROMPT_SHOWN = 2000;

function promptLines({ agent, week, prompt, author }: Task): string[] {
  const text = oneLine(prompt);
  if (author !== 'agent') return [clip(text, OWN_PROMPT_SHOWN)];
  if (text.length <= AGENTS_PROMPT_SHOWN) return [inQuotes(text)];
  const length = prompt.length.toLocaleString('en-US');
  return [
    inQuotes(clip(text, AGENTS_PROMPT_SHOWN)),
    `The prompt has ${length} characters. Read all of it with \`aweek plan show ${agent} --week ${week}\`.`,
  ];
}

function describeTask(task: Task, timeZone: string): string {
  const { runAt, title, prompt, gate, verify, author } = task;
  const lines = [
    `• ${runAt ? formatLocal(runAt, timeZone) : 'Any time'}: ${author === 'agent' ? inQuotes(title) : oneLine(title)}`,
    ...(prompt === title ? [] : promptLines(task)),
    gate && `Gate: ${literal(gate)}`,
    verify?.command && `Verify: ${literal(verify.command)}`,
  ];
  return lines.filter(Boolean).join('\n   ');
}

/** As it is now, which may be later than the notification. Undefined when the notification has no draft left. */
export function showDraft(
  { kind, agent, week, body }: Notification,
  { project, config }: Delivery,
): { text: string; revision: string } | undefined {
  if (kind !== 'draft' || !agent || !week) return undefined;
  const drafts = draftsOf(project, agent, week);
  if (drafts.length === 0) return undefined;
  const price = readForecast(project, agent, week, Date.now()).text;
  const inOrder = drafts.toSorted((a, b) => (a.runAt ?? 'last').localeCompare(b.runAt ?? 'last'));
  const parts = [
    body.replace(price, '').trim(),
    inOrder.map((task) => describeTask(task, config.timeZone)).join('\n'),
    commandsOf(drafts).warning,
    price,
  ];
  return { text: parts.filter(Boolean).join('\n\n'), revision: revisionOf(drafts) };
}
