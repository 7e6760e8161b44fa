// A Messages request, reduced to what a script wants to know.
import type { IncomingHttpHeaders } from 'node:http';

export interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
  is_error?: boolean;
}

export interface MessagesBody {
  model: string;
  stream?: boolean;
  system?: string | Block[];
  messages: { role: string; content: string | Block[] }[];
  tools?: { name: string; defer_loading?: boolean }[];
}

export interface ModelRequest {
  model: string;
  system: string;
  messages: MessagesBody['messages'];
  /** The prompt of this turn, without the reminders that a CLI adds. In a subagent it is the subagent's prompt. */
  prompt: string;
  /** The prompt of every turn of the conversation, oldest first. A resumed conversation has several. */
  prompts: string[];
  /** How many answers this turn has had: 0 for its first request. */
  step: number;
  /** What the tools of this turn have returned, oldest first. */
  results: { text: string; isError: boolean }[];
  /** The names of the tools on offer. */
  tools: string[];
  /** Whether the prompt is aweek's reminder to report. */
  isReminder: boolean;
  /** The request as it came. */
  body: object;
  headers: IncomingHttpHeaders;
}

function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function textOf(content?: string | Block[]): string {
  return blocksOf(content)
    .flatMap(({ text }) => text ?? [])
    .join('\n');
}

const ADDED_BY_CLI = /^\s*(<system-reminder>|\[Request interrupted|\[Your previous response had no visible output)/;
const SUBAGENT_PREFACE = 'You are a subagent spawned by another session.\n';

export function readRequest(body: MessagesBody, headers: IncomingHttpHeaders): ModelRequest {
  const prompts: string[] = [];
  let results: ModelRequest['results'] = [];
  let step = 0;
  for (const { role, content } of body.messages) {
    if (role === 'assistant') step += 1;
    if (role !== 'user') continue;
    for (const block of blocksOf(content)) {
      if (block.type === 'tool_result') results.push({ text: textOf(block.content), isError: block.is_error === true });
      if (block.text === undefined || ADDED_BY_CLI.test(block.text)) continue;
      prompts.push(block.text.replace(SUBAGENT_PREFACE, ''));
      results = [];
      step = 0;
    }
  }
  const tools = (body.tools ?? []).map(({ name }) => name);
  const { model, messages } = body;
  const prompt = prompts.at(-1) ?? '';
  const isReminder = prompt.startsWith('You ended without a report');
  return {
    model,
    system: textOf(body.system),
    messages,
    prompt,
    prompts,
    step,
    results,
    tools,
    isReminder,
    body,
    headers,
  };
}

/** The folder that a run's prompt names for its deliverables. */
export function deliverablesIn(prompt: string): string {
  return /^Deliverables folder: (.*)$/m.exec(prompt)?.[1] ?? '';
}
