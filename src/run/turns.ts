// The turns of one run: in the earlier conversation, in a new one if that cannot go on, and at most one reminder.
import type { Usage } from '../core/budget/usage.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { Checkpoint } from '../runners/approvals/checkpoint.ts';
import type { Runner, TurnRequest } from '../runners/runner.ts';
import { byModel } from '../runners/tally.ts';
import type { Pacer } from './pacer.ts';
import type { RunEvent } from './spec.ts';

export interface Prompts {
  /** The conversation to resume, and what to say there. */
  resume?: { id: string; prompt: string };
  /** The first message of a new conversation. */
  opening(afterRefusal: boolean): string;
  /** Asked when a turn has finished. It gives the reminder, if the agent still owes a report. */
  reminder(): Promise<string | undefined>;
}

interface TurnResult {
  ending: Ending;
  /** Set once the model has answered. */
  conversationId?: string;
}

/** Yields the events of all the turns as if they were one: usage adds up, and a single `end` comes last. */
export async function* takeTurns(
  runner: Runner,
  request: Omit<TurnRequest, 'prompt' | 'conversationId'>,
  prompts: Prompts,
  pace: Pacer,
): AsyncGenerator<RunEvent> {
  let spent: Usage[] = [];
  const checkpoint = new Checkpoint(request);

  async function* turn(prompt: string, resumed?: string, isReminder?: true): AsyncGenerator<RunEvent, TurnResult> {
    const result: TurnResult = { ending: { kind: 'stopped' } };
    const earlier = spent;
    const providerCounts = earlier.some(({ estimated }) => !estimated);
    yield { type: 'prompt', text: prompt, isReminder };
    const turnRequest = { ...request, prompt, conversationId: resumed, pace, checkpoint, providerCounts };
    for await (const event of runner.run(turnRequest)) {
      if (event.type === 'tool-result') checkpoint.ended(event.id);
      if (event.type === 'end') result.ending = event.ending;
      else if (event.type === 'conversation') {
        result.conversationId = event.id;
        yield { ...event, folder: request.folder };
      } else if (event.type === 'usage') {
        spent = byModel([...earlier, ...event.total]);
        pace.follow(spent);
        yield { type: 'usage', total: spent, ifCut: event.ifCut && byModel([...earlier, ...event.ifCut]) };
      } else yield event.type === 'denial' ? checkpoint.withCall(event) : event;
    }
    await pace.clear();
    return result;
  }

  let result = prompts.resume && (yield* turn(prompts.resume.prompt, prompts.resume.id));
  const because = result && whyRestart(result);
  if (because) yield { type: 'restart', because };
  if (!result || because) result = yield* turn(prompts.opening(because === 'refused'));

  let { ending } = result;
  const canRemind = ending.kind === 'finished' && result.conversationId && !request.signal.aborted;
  const reminder = canRemind && (await prompts.reminder());
  if (reminder) {
    const second = (yield* turn(reminder, result.conversationId, true)).ending;
    // The agent may have gone back to work, so a reminder that is cut short before a report leaves the task unfinished.
    const cutShort = second.kind !== 'finished' && second.kind !== 'conversation-lost';
    if (cutShort && (await prompts.reminder())) ending = second;
  }
  yield { type: 'end', ending };
}

/** A conversation that holds something the provider refuses, such as a broken image, would be refused for ever. */
function whyRestart({ ending, conversationId }: TurnResult): 'lost' | 'refused' | undefined {
  if (ending.kind === 'conversation-lost') return 'lost';
  return ending.kind === 'fault' && ending.refused && !conversationId ? 'refused' : undefined;
}
