// One chat turn, from top to bottom. It takes no agent's lock, and writes nothing outside .aweek/channels/slack.

import { formatTokens } from '../core/budget/usage.ts';
import type { Config } from '../core/config.ts';
import { describeError } from '../core/errors.ts';
import { clip } from '../core/text/text.ts';
import { DAY, SECOND, toIso, toMs } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import { randomSuffix } from '../files/ids.ts';
import { converse } from '../heartbeat/conversation.ts';
import { inheritedEnv } from '../heartbeat/job.ts';
import { toolServerCommand } from '../process/installation.ts';
import { keepAwake } from '../process/keep-awake.ts';
import { timeLimited } from '../process/time-limits.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import { loadRunner } from '../runners/index.ts';
import { describeOutage } from '../runners/outages.ts';
import type { Ending, RunEvent, RunRequest } from '../runners/runner.ts';
import { leftBehind } from '../service/left-behind.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { type Post, readPosts, readThread, saveThread, type Thread } from '../store/records/slack-threads.ts';
import { chargeTurn, readChatSpend } from '../store/records/slack-usage.ts';
import { loadMask, secretForms } from '../store/secrets.ts';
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
const RESTARTS = {
  lost: 'Our earlier conversation is no longer available, so I am starting afresh.',
  refused: 'The provider refuses our earlier conversation, so I am going on from a summary of it.',
};
const EXCHANGES_KEPT = 6;
const MAX_KEPT_TEXT = 600;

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
  const letSleep = keepAwake(env);
  try {
    const ending = await talk(turn, recent);
    const lastWords = explain(ending, turn);
    if (lastWords) narrator.remark(lastWords);
  } finally {
    letSleep();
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

function requestFor(turn: Turn): Omit<RunRequest, 'prompt'> {
  const { project, config, message, posts } = turn;
  // Whatever aweek posts may carry a run's output, and so text from the web.
  const access = posts.length > 0 ? 'read' : config.slackChatAccess;
  const limits: Record<string, string> = access === 'bypass' ? {} : { AWEEK_READ_ONLY: '1' };
  return {
    mark: turn.id,
    banner: bannerFor(message.threadKey),
    folder: project.dir,
    model: config.model,
    bounds: access === 'bypass' ? access : { access, allow: [], deny: [], projectDir: project.dir },
    env: { ...inheritedEnv(turn.env), ...limits },
    keyless: leftBehind(project.dir, 'serve', config.runner, turn.env).keyless,
    webSearch: config.webSearch,
    tools: { command: toolServerCommand(project.dir), env: limits },
    signal: turn.stopper.signal,
  };
}

async function talk(turn: Turn, thread: Thread | undefined): Promise<Ending> {
  const { project, config, message, posts, stopper, narrator } = turn;
  const resumable = thread?.runner === config.runner ? thread : undefined;
  if (thread && !resumable) narrator.remark(RESTARTS.lost);
  const unseen = posts.filter(({ messageId }) => !resumable?.shown?.includes(messageId));
  const script = {
    resume: resumable && { id: resumable.conversationId, prompt: promptFor(project, message.text, unseen) },
    opening: promptFor(project, message.text, posts),
    openingAfterRefusal: promptFor(project, message.text, posts, thread?.recent),
  };
  const events = timeLimited(
    converse(await loadRunner(config.runner), requestFor(turn), script),
    { timeout: config.maxRunSec, silence: config.maxSilenceSec },
    (limit, seconds) => stopper.abort(`Stopped after ${formatDuration(seconds * SECOND)} ${PASSED[limit]}.`),
  );
  const record = recorder(turn, thread);
  let ending: Ending = { kind: 'stopped' };
  for await (const event of events) {
    if (event.type === 'restart') narrator.remark(RESTARTS[event.because]);
    if (event.type === 'restart' || event.type === 'prompt') continue;
    narrator.follow(event);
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
function recorder(
  { project, env, id, startedAt, message, config, posts, stopper }: Turn,
  earlier?: Thread,
): (event: RunEvent) => void {
  const { threadKey, user } = message;
  const shown = posts.length > 0 ? posts.map(({ messageId }) => messageId) : undefined;
  const kept = (text: string): string => clip(loadMask(project, env)(text), MAX_KEPT_TEXT);
  let conversationId: string | undefined;
  let reply = '';
  return (event) => {
    if (event.type === 'conversation') conversationId = event.id;
    if (event.type === 'text' && !event.subagent) reply = event.text;
    if (event.type === 'usage') {
      project.transact((tx) => chargeTurn(tx, { id, user, startedAt }, event.total, Date.now()));
      const refusal = overLimit(project);
      if (refusal) stopper.abort(refusal);
    } else if (conversationId && (event.type === 'conversation' || event.type === 'end')) {
      const recent = [...(earlier?.recent ?? []), { asked: kept(message.text), reply: kept(reply) }].slice(
        -EXCHANGES_KEPT,
      );
      const thread = { threadKey, conversationId, runner: config.runner, lastUsedAt: toIso(Date.now()), shown, recent };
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
      if (ending.cause === 'not-installed') return `${RUNNERS[runner].title} is not on the PATH of \`aweek serve\`.`;
      const { reason, mend } = describeOutage(runner, ending.cause);
      return `${reason} ${ending.message}\nAt a terminal: \`${mend}\``;
    }
    case 'bypass-refused':
      return `${RUNNERS[runner].title} will not bypass permissions here, as it will not for root. Give chat an access level with the setting slackChatAccess: \`aweek config slackChatAccess shell\`.`;
    case 'conversation-lost':
      return undefined;
    default:
      return `I could not finish. ${ending.message}`;
  }
}
