// `aweek review` on a terminal: whatever waits, one thing at a time, with one key for each decision.
import { on } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { codeOf, describeError } from '../../core/errors.ts';
import { plural } from '../../core/text/text.ts';
import type { InboxItem } from '../../skills/inbox/operations.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import { askFor } from '../asked.ts';
import { crossing } from '../crossing.ts';
import { planLines } from '../plan/plan-view.ts';
import type { Session } from '../session.ts';
import { itemLines } from '../status/inbox-view.ts';
import { showOutlook } from '../tasks/view.ts';
import { bold, dim, print, red, safe, safeCopy } from '../terminal.ts';
import { paragraph } from '../views/prose.ts';
import { accept, discard, revise } from './decide.ts';
import { showResult } from './view.ts';

interface Choice {
  key: string;
  label: string;
  take(): Promise<void>;
}

const SKIP = 's';
const QUIT = 'q';
/** Long enough to read, and drop, what the terminal holds already. */
const TYPED_AHEAD_MS = 50;

export async function walkThroughInbox(cli: Session, agent?: string): Promise<void> {
  const { items } = await cli.aweek.inbox.list();
  const waiting = items.filter((item) => (item.taskId || item.kind === 'draft') && (!agent || item.agent === agent));
  for (const [at, item] of waiting.entries()) {
    print(['', dim(`${at + 1} of ${waiting.length} waiting for you`)]);
    const choices = await present(cli, item).catch((error: unknown) => void tellOf(error));
    if (choices && (await decideOn(choices)) === 'quit') return;
  }
  if (waiting.length === 0) return;
  const left = (await cli.aweek.inbox.list()).items.length;
  print(['', left > 0 ? `${plural(left, 'thing')} left in your inbox.` : 'Nothing waits for you.']);
}

function tellOf(error: unknown): void {
  const { message, hint } = describeError(error);
  print([paragraph(safe(message), '', red), paragraph(safe(hint))]);
}

/** A decision that is refused, as by a conflict, leaves the same choices open. */
async function decideOn(choices: Choice[]): Promise<'quit' | undefined> {
  const options = [...choices, { key: SKIP, label: 'skip' }, { key: QUIT, label: 'quit' }];
  for (;;) {
    const key = await readKey(options);
    if (key === QUIT) return 'quit';
    try {
      return void (await choices.find((choice) => choice.key === key)?.take());
    } catch (error) {
      if (codeOf(error) !== 'EDECLINED') tellOf(error);
    }
  }
}

/**
 * Ctrl-C, Ctrl-D and Escape quit. What was typed before the choices stood there decides nothing, and neither do keys
 * that arrive together, which were pasted or are one key's sequence.
 */
async function readKey(options: readonly Omit<Choice, 'take'>[]): Promise<string> {
  const { stdin } = process;
  stdin.setRawMode(true).resume();
  await (crossing.laptop?.pause ?? pause)(TYPED_AHEAD_MS);
  print(['', options.map(({ key, label }) => `${bold(key)} ${label}`).join('   ')]);
  try {
    for await (const [data] of on(stdin, 'data', { close: ['end'] })) {
      const typed = String(data).toLowerCase();
      if (options.some(({ key }) => key === typed)) return typed;
      if (['\x03', '\x04', '\x1b'].includes(typed)) break;
    }
    return QUIT;
  } finally {
    stdin.setRawMode(false).pause();
  }
}

/** Shows the item, and gives what can be done with it. Each choice holds for just what was shown. */
async function present(cli: Session, item: InboxItem): Promise<Choice[]> {
  const { kind, agent, taskId: id = '', week, approval } = item;
  const { tasks, results, plan } = cli.aweek;
  const drop = { key: 'd', label: 'discard', take: () => discard(cli, id, [], true) };
  if (kind === 'change' || kind === 'unconfirmed' || kind === 'refused') {
    const result = await results.show({ id, agent });
    showResult(cli, result, { withSteps: false });
    const head = result.change?.head;
    return [
      {
        key: 'a',
        label: head ? `accept into ${safe(result.change?.base ?? '')}` : 'accept',
        take: () => accept(cli, { id, head }, true),
      },
      ...(head
        ? [{ key: 'p', label: 'pull request', take: () => accept(cli, { id, head, pullRequest: true }, true) }]
        : []),
      { key: 'r', label: 'revise', take: () => revise(cli, id, []) },
      drop,
    ];
  }
  if (kind === 'draft') {
    const shown = await plan.show({ agent, week });
    print(planLines(shown));
    const draft = { agent, week, revision: shown.revision };
    return [
      { key: 'a', label: 'approve', take: () => plan.approve(draft).then(() => print('Approved.')) },
      {
        key: 'd',
        label: 'discard',
        take: () => plan.reject({ ...draft, confirmed: true }).then(() => print('Discarded.')),
      },
    ];
  }

  print(itemLines(safeCopy(item), cli.config.timeZone));
  const choice = (key: string, label: string, done: string, act: () => Promise<{ task: TaskView }>): Choice => ({
    key,
    label,
    take: async () => showOutlook(cli, await act(), done),
  });
  const retry = choice('r', 'retry', 'Reopened.', () => tasks.retry({ id }));
  const answer = choice('a', 'answer', 'Answered.', async () =>
    tasks.answer({ id, answer: await askFor(cli, 'answer', '') }),
  );
  if (kind === 'failed') return [retry, drop];
  if (!approval) return kind === 'question' ? [answer] : [answer, retry];
  const calls = { id, agent, runId: approval.runId };
  return [
    choice('a', 'allow once', 'Allowed once.', () => tasks.allow({ ...calls, confirmed: true })),
    choice('d', 'deny', 'Denied.', () => tasks.deny(calls)),
  ];
}
