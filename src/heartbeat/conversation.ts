// One run's talk with its agent: a turn, a new conversation if the old one cannot go on, and at most one reminder.
import type { Usage } from '../core/budget/usage.ts';
import type { Ending, RunEvent, Runner, RunRequest } from '../runners/runner.ts';
import { byModel } from '../runners/tally.ts';

export type ConversationEvent =
  | RunEvent
  /** What aweek is about to say. */
  | { type: 'prompt'; text: string; isReminder?: boolean }
  /** The earlier conversation is given up: the CLI has lost it, or the provider refuses something in it. */
  | { type: 'restart'; because: 'lost' | 'refused' };

export interface Script {
  /** The conversation to go on in, and what to say there. */
  resume?: { id: string; prompt: string };
  /** The first message of a new conversation. */
  opening: string;
  /** The same, if it differs when the provider has refused the earlier conversation. */
  openingAfterRefusal?: string;
  /** Asked when a turn has finished. It gives the reminder, if the agent still owes a report. */
  reminder?(): string | undefined | Promise<string | undefined>;
}

interface TurnResult {
  ending: Ending;
  /** Set once the model has answered. */
  conversationId?: string;
}

/** Yields the events of all its turns as if they were one: usage adds up, and a single `end` comes last. */
export async function* converse(
  runner: Runner,
  request: Omit<RunRequest, 'prompt' | 'conversationId'>,
  script: Script,
): AsyncGenerator<ConversationEvent> {
  let spent: Usage[] = [];

  async function* turn(
    prompt: string,
    resumed?: string,
    isReminder?: true,
  ): AsyncGenerator<ConversationEvent, TurnResult> {
    const result: TurnResult = { ending: { kind: 'stopped' } };
    const earlier = spent;
    yield { type: 'prompt', text: prompt, isReminder };
    for await (const event of runner.run({ ...request, prompt, conversationId: resumed })) {
      if (event.type === 'conversation') result.conversationId = event.id;
      if (event.type === 'end') result.ending = event.ending;
      else if (event.type !== 'usage') yield event;
      else {
        spent = byModel([...earlier, ...event.total]);
        yield { type: 'usage', total: spent, ifCut: event.ifCut && byModel([...earlier, ...event.ifCut]) };
      }
    }
    return result;
  }

  let result = script.resume && (yield* turn(script.resume.prompt, script.resume.id));
  const because = result && whyRestart(result);
  if (because) yield { type: 'restart', because };
  if (!result || because) result = yield* turn((because === 'refused' && script.openingAfterRefusal) || script.opening);

  let { ending } = result;
  const canRemind = ending.kind === 'finished' && result.conversationId && !request.signal.aborted;
  const reminder = canRemind && (await script.reminder?.());
  if (reminder) {
    const second = (yield* turn(reminder, result.conversationId, true)).ending;
    // The agent may have gone back to work, so a reminder that is cut short before a report leaves the task unfinished.
    const cutShort = second.kind !== 'finished' && second.kind !== 'conversation-lost';
    if (cutShort && (await script.reminder?.())) ending = second;
  }
  yield { type: 'end', ending };
}

/** A conversation that holds something the provider refuses, such as a broken image, would be refused for ever. */
function whyRestart({ ending, conversationId }: TurnResult): 'lost' | 'refused' | undefined {
  if (ending.kind === 'conversation-lost') return 'lost';
  return ending.kind === 'fault' && ending.refused && !conversationId ? 'refused' : undefined;
}
