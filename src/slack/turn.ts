// One chat turn, from top to bottom. It is a run like any other, but takes no agent's lock and has a ledger of its own.
import { sandboxOf } from '../core/access/reach.ts';
import type { Config } from '../core/config.ts';
import type { Ending, Stop } from '../core/outcome/ending.ts';
import { REPEATED } from '../core/outcome/verdict.ts';
import { DAY, SECOND, toMs } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import { randomSuffix } from '../files/ids.ts';
import { recordRun } from '../heartbeat/record/recorder.ts';
import { inheritedEnv } from '../run/inherited-env.ts';
import type { RunSpec } from '../run/spec.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import { describeOutage } from '../runners/outages.ts';
import { leftBehind } from '../service/left-behind.ts';
import { openToolbox } from '../skills/toolbox.ts';
import { readConfig } from '../store/config.ts';
import { readPosts, readThread } from '../store/records/slack-threads.ts';
import { readSecrets } from '../store/secrets.ts';
import { readBackground } from './background.ts';
import type { Message } from './channel.ts';
import { type Chat, say, sayLater } from './chat.ts';
import { ChatLedger, chatLimit, type Turn } from './chat-ledger.ts';
import { Narrator } from './narrator.ts';
import { bannerFor, promptFor } from './prompt.ts';
import { StreamMask } from './stream-mask.ts';

export const STOPPED: Stop = { for: 'cancel' };
export const SHUT_DOWN: Stop = { for: 'shutdown' };

const CONVERSATION_KEPT_FOR = DAY;

export async function takeTurn(chat: Chat, message: Message, stopper: AbortController): Promise<void> {
  const { project, env } = chat;
  const { threadKey } = message;
  const refusal: Stop | undefined = stopper.signal.reason ?? chatLimit(project);
  if (refusal) return say(chat, threadKey, describeStop(refusal));

  const config = readConfig(project);
  const stored = readThread(project, threadKey);
  const thread = stored && Date.now() - toMs(stored.lastUsedAt) < CONVERSATION_KEPT_FOR ? stored : undefined;
  // aweek has already seen every message of a DM, so an expired conversation there is not read back in.
  const isNewHere = !thread && !(stored && message.isDirect);
  const background = await readBackground(chat, message, isNewHere ? 'others' : 'none');
  if (stopper.signal.aborted) return say(chat, threadKey, describeStop(stopper.signal.reason));
  const turn = {
    id: `chat-${randomSuffix()}`,
    runner: config.runner,
    message,
    background,
    posts: readPosts(project, threadKey),
    thread,
  };
  const spec = specFor(chat, config, turn);
  const mask = new StreamMask(readSecrets(project, env));
  const reply = chat.channel.reply(message, () => stopper.abort(STOPPED));
  const narrator = new Narrator(reply, mask);
  try {
    const tools = openToolbox({ projectDir: project.dir, env: spec.env });
    const ending = await recordRun(spec, new ChatLedger(chat, turn, narrator), tools, stopper);
    const closingRemark = explain(ending, turn, narrator);
    if (closingRemark) narrator.remark(closingRemark);
  } finally {
    narrator.endPassage();
    sayLater(chat, threadKey, await reply.end());
  }
}

function specFor({ project, env }: Chat, config: Config, turn: Turn): RunSpec {
  const { id, runner, message, background, posts, thread } = turn;
  // Whatever aweek posts may carry a run's output, and so text from the web. Anyone may have written a quotation.
  const access = posts.length > 0 || background.quotesOthers || thread?.quotesOthers ? 'read' : config.slackChatAccess;
  const unseen = posts.filter(({ messageId }) => !thread?.shown?.includes(messageId));
  return {
    id,
    runner,
    projectDir: project.dir,
    env: { ...inheritedEnv(env), ...(access !== 'bypass' && { AWEEK_READ_ONLY: '1' }) },
    agent: {
      banner: bannerFor(message.threadKey),
      model: config.model,
      keyless: leftBehind(project.dir, 'serve', runner, env).keyless,
      webSearch: config.webSearch,
      bounds:
        access === 'bypass'
          ? access
          : { access, allow: [], deny: [], sandbox: sandboxOf({ access }, config), projectDir: project.dir },
    },
    script: {
      opening: promptFor(project, turn, posts),
      openingAfterRefusal: promptFor(project, turn, posts, thread?.recent),
      resume: thread && {
        id: thread.conversationId,
        runner: thread.runner,
        continuation: promptFor(project, turn, unseen),
      },
    },
    limitsSec: { run: config.maxRunSec, silence: config.maxSilenceSec, command: config.commandTimeoutSec },
  };
}

function describeStop(stop: Stop): string {
  switch (stop.for) {
    case 'repeating':
      return REPEATED;
    case 'budget':
      return stop.reason;
    case 'shutdown':
      return 'aweek stopped before it could finish this. Send it again once it is back.';
    case 'timeout':
      return `Stopped after ${formatDuration(stop.seconds * SECOND)} (maxRunSec).`;
    case 'silence':
      return `Stopped after ${formatDuration(stop.seconds * SECOND)} with no sign of life (maxSilenceSec).`;
    default:
      return 'Stopped.';
  }
}

function explain(ending: Ending, { runner }: Turn, narrator: Narrator): string | undefined {
  const { title } = RUNNERS[runner];
  switch (ending.kind) {
    case 'finished':
      return narrator.hasSpoken ? undefined : ending.text || 'Done, with nothing to say.';
    case 'stopped':
      return describeStop(ending.by ?? STOPPED);
    case 'broken':
      return `Stopped, since the turn cannot be recorded. ${ending.message}`;
    case 'outage': {
      if (ending.cause === 'not-installed') return `${title} is not on the PATH of \`aweek serve\`.`;
      const { reason, mend } = describeOutage(runner, ending.cause);
      return `${reason} ${ending.message}\nAt a terminal: \`${mend}\``;
    }
    case 'bypass-refused':
      return `${title} will not bypass permissions here, as it will not for root. Give chat an access level with the setting slackChatAccess: \`aweek config slackChatAccess shell\`.`;
    case 'conversation-lost':
      return undefined;
    default:
      return `I could not finish. ${ending.message}`;
  }
}
