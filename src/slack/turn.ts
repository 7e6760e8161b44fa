// One chat turn, from top to bottom. It takes no agent's lock, and writes nothing outside .aweek/channels/slack.
import type { Config } from '../core/config.ts';
import { describeError } from '../core/errors.ts';
import { DAY, SECOND, toIso, toMs } from '../core/instant.ts';
import { describeOutage, RUNNER_TITLES } from '../core/outage.ts';
import { formatDuration } from '../core/time.ts';
import { formatTokens } from '../core/usage.ts';
import { inheritedEnv } from '../heartbeat/job.ts';
import { loadRunner } from '../runners/index.ts';
import type { Ending, RunEvent, RunRequest } from '../runners/runner.ts';
import { timeLimited } from '../runners/time-limits.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { randomSuffix } from '../store/ids.ts';
import { toolServerCommand } from '../store/installation.ts';
import { secretForms } from '../store/secrets.ts';
import { type Post, readPosts, readThread, saveThread, type Thread } from '../store/slack-threads.ts';
import { chargeTurn, readChatSpend } from '../store/slack-usage.ts';
import type { Message } from './channel.ts';
import { type Chat, say, sayLater } from './chat.ts';
import { Narrator } from './narrator.ts';
import { bannerFor, promptFor } from './prompt.ts';
import { StreamMask } from './stream-mask.ts';

// A turn is aborted with the sentence that its reader is told.
export const STOPPED = 'Stopped.';
export const SHUT_DOWN = 'aweek stopped before it could finish this. Send it again once it is back.';

const CONVERSATION_KEPT_FOR = DAY;
const PASSED = { timeout: '(maxRunSec)', silence: 'with no sign of life (maxSilenceSec)' };
const LOST = 'Our earlier conversation is no longer available, so I am starting afresh.';

interface Turn extends Chat {
  id: string;
  startedAt: string;
  message: Message;
  config: Config;
  posts: Post[];
  stopper: AbortController;
  narrator: Narrator;
}

export async function takeTurn(chat: Chat, message: Message, stopper: AbortController): Promise<void> {
  const { project, env } = chat;
  const { threadKey } = message;
  const refusal: string | undefined = stopper.signal.reason ?? overLimit(project);
  if (refusal) return say(chat, threadKey, refusal);

  const config = readConfig(project);
  const posts = readPosts(project, threadKey);
  const stored = readThread(project, threadKey);
  const recent = stored && Date.now() - toMs(stored.lastUsedAt) < CONVERSATION_KEPT_FOR ? stored : undefined;
  const mask = new StreamMask(secretForms(project, env));
  const reply = chat.channel.reply(message, () => stopper.abort(STOPPED));
  const narrator = new Narrator(reply, mask);
  const startedAt = toIso(Date.now());
  const turn = { ...chat, id: `chat-${randomSuffix()}`, startedAt, message, config, posts, stopper, narrator };
  try {
    const onAnotherRunner = recent && recent.runner !== config.runner;
    let ending: Ending = onAnotherRunner ? { kind: 'conversation-lost' } : await converse(turn, recent);
    if (ending.kind === 'conversation-lost') {
      narrator.remark(LOST);
      ending = await converse(turn, undefined);
    }
    const lastWords = explain(ending, turn);
    if (lastWords) narrator.remark(lastWords);
  } finally {
    narrator.endPassage();
    sayLater(chat, threadKey, await reply.end());
  }
}

function overLimit(files: Files): string | undefined {
  const { slackWeeklyTokenLimit: limit, timeZone } = readConfig(files);
  const { tokens } = readChatSpend(files, timeZone, Date.now());
  if (limit === 0 || tokens < limit) return undefined;
  return `Chat has used ${formatTokens(tokens)} of its ${formatTokens(limit)} tokens this week. It goes on on Monday, or once the setting slackWeeklyTokenLimit is raised.`;
}

function requestFor(turn: Turn, thread: Thread | undefined): RunRequest {
  const { project, config, message, posts } = turn;
  // Whatever aweek posts may carry a run's output, and so text from the web.
  const access = posts.length > 0 ? 'read' : config.slackChatAccess;
  const limits: Record<string, string> = access === 'bypass' ? {} : { AWEEK_READ_ONLY: '1' };
  const unseen = posts.filter(({ messageId }) => !thread?.shown?.includes(messageId));
  return {
    mark: turn.id,
    banner: bannerFor(message.threadKey),
    prompt: promptFor(project, message.text, unseen),
    folder: project.dir,
    model: config.model,
    bounds: access === 'bypass' ? access : { access, allow: [], deny: [], projectDir: project.dir },
    env: { ...inheritedEnv(turn.env), ...limits },
    conversationId: thread?.conversationId,
    tools: { command: toolServerCommand(project.dir), env: limits },
    signal: turn.stopper.signal,
  };
}

async function converse(turn: Turn, thread: Thread | undefined): Promise<Ending> {
  const { config, stopper } = turn;
  const events = timeLimited(
    (await loadRunner(config.runner)).run(requestFor(turn, thread)),
    { timeout: config.maxRunSec, silence: config.maxSilenceSec },
    (limit, seconds) => stopper.abort(`Stopped after ${formatDuration(seconds * SECOND)} ${PASSED[limit]}.`),
  );
  const record = recorder(turn);
  let ending: Ending = { kind: 'stopped' };
  for await (const event of events) {
    turn.narrator.follow(event);
    if (event.type === 'end') ending = event.ending;
    try {
      record(event);
    } catch (error) {
      // What cannot be recorded must not be spent. The loop goes on to the end, when no process is left.
      const { message, hint } = describeError(error);
      stopper.abort(`Stopped, since the turn cannot be recorded. ${message} ${hint}`);
    }
  }
  return ending;
}

/** Stores the conversation and the usage as they come, so that a crash loses neither. */
function recorder({ project, id, startedAt, message, config, posts, stopper }: Turn): (event: RunEvent) => void {
  const { threadKey, user } = message;
  const shown = posts.length > 0 ? posts.map(({ messageId }) => messageId) : undefined;
  let conversationId: string | undefined;
  return (event) => {
    if (event.type === 'conversation') conversationId = event.id;
    if (event.type === 'usage') {
      project.transact((tx) => chargeTurn(tx, { id, user, startedAt }, event.total, Date.now()));
      const refusal = overLimit(project);
      if (refusal) stopper.abort(refusal);
    } else if (conversationId && (event.type === 'conversation' || event.type === 'end')) {
      const thread = { threadKey, conversationId, runner: config.runner, lastUsedAt: toIso(Date.now()), shown };
      project.transact((tx) => saveThread(tx, thread));
    }
  };
}

function explain(ending: Ending, { config: { runner }, stopper, narrator }: Turn): string | undefined {
  switch (ending.kind) {
    case 'finished':
      return narrator.hasSpoken ? undefined : ending.text || 'Done, with nothing to say.';
    case 'stopped':
      return stopper.signal.reason ?? STOPPED;
    case 'outage': {
      if (ending.cause === 'not-installed') return `${RUNNER_TITLES[runner]} is not on the PATH of \`aweek serve\`.`;
      const { reason, mend } = describeOutage(runner, ending.cause);
      return `${reason} ${ending.message}\nAt a terminal: \`${mend}\``;
    }
    case 'bypass-refused':
      return `${RUNNER_TITLES[runner]} will not bypass permissions here, as it will not for root. Give chat an access level with the setting slackChatAccess: \`aweek config slackChatAccess shell\`.`;
    case 'conversation-lost':
      return undefined;
    default:
      return `I could not finish. ${ending.message}`;
  }
}
