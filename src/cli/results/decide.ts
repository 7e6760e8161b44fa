// Revising, accepting and discarding at a terminal.
import { codeOf } from '../../core/errors.ts';
import type { Accepted } from '../../skills/results/accept.ts';
import { askFor, typedText } from '../asked.ts';
import type { Session } from '../session.ts';
import { showOutlook } from '../tasks/view.ts';
import { type Lines, print } from '../terminal.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { showResult } from './view.ts';

export async function revise(cli: Session, id: string, words: string[]): Promise<void> {
  const text = typedText(words) ?? (await askFor(cli, 'instruction', "the task's id"));
  await showOutlook(cli, await cli.aweek.results.revise({ id, text }), 'Sent back.');
}

function acceptedLines({ merged, pullRequest, notes }: Accepted): Lines {
  const again = merged?.checkedAgain ? ' Its check passed again on the merged result.' : '';
  const done = merged && `Merged into ${merged.base}, which is now at ${merged.commit.slice(0, 12)}.${again}`;
  return [
    paragraph(done ?? (pullRequest ? 'Pushed. Its pull request:' : 'Accepted.')),
    pullRequest,
    notes.map((note) => paragraph(note)),
  ];
}

interface Wish {
  id: string;
  head?: string;
  pullRequest?: boolean;
  into?: string;
}

/** Somebody who is there, and has not seen the change, is shown it before they are asked. */
export async function accept(cli: Session, wish: Wish, confirmed?: true): Promise<void> {
  const attempt = (head: string | undefined): Promise<Accepted> => {
    const call = (agreed: boolean): Promise<Accepted> =>
      cli.progress('Accepting', () => cli.aweek.results.accept({ ...wish, head, mustBeSeen: true, confirmed: agreed }));
    return confirmed ? call(true) : cli.confirming(call);
  };
  const accepted = await attempt(wish.head).catch(async (error: unknown) => {
    if (codeOf(error) !== 'ESTALE_HEAD' || !cli.interactive || cli.options.yes || wish.head) throw error;
    const result = await cli.aweek.results.show({ id: wish.id });
    showResult(cli, result, { withSteps: false });
    print('');
    return attempt(result.change?.head);
  });
  cli.show(accepted, acceptedLines);
}

export async function discard(cli: Session, id: string, words: string[], confirmed?: true): Promise<void> {
  const call = (agreed: boolean): ReturnType<Session['aweek']['results']['discard']> =>
    cli.aweek.results.discard({ id, reason: typedText(words), confirmed: agreed });
  cli.show(await (confirmed ? call(true) : cli.confirming(call)), ({ notes }) => [
    'Discarded. To bring it back:',
    nextStep(`aweek discard ${id} --undo`),
    notes.map((note) => paragraph(note)),
  ]);
}

export async function restore(cli: Session, id: string): Promise<void> {
  cli.show(await cli.aweek.results.restore({ id }), () => ['It is back.', nextStep(`aweek show ${id}`)]);
}
