// The scripted model as an OpenAI-compatible endpoint, as Ollama, LM Studio and most providers offer one.
import type { ServerResponse } from 'node:http';
import type { Block, MessagesBody } from './scripted-model-request.ts';

export interface ChatBody {
  model: string;
  messages: { role: string; content: string | Block[] | null }[];
  tools?: { function: { name: string } }[];
}

export function asMessages({ model, messages, tools = [] }: ChatBody): MessagesBody {
  const system = messages
    .filter(({ role }) => role === 'system')
    .map(({ content }) => ({ type: 'text', text: String(content) }));
  return {
    model,
    system,
    tools: tools.map((tool) => tool.function),
    messages: messages.map(({ role, content }) =>
      role === 'tool'
        ? { role: 'user', content: [{ type: 'tool_result', content: content ?? '' }] }
        : { role, content: content ?? '' },
    ),
  };
}

interface Composed {
  tokens: { input: number; output: number };
  uses: { id: string; name: string; input: object }[];
  pieces: unknown[];
}

export function streamChat(response: ServerResponse, { tokens, uses, pieces }: Composed): void {
  const send = (fields: object): void =>
    void response.write(
      `data: ${JSON.stringify({ id: 'chat', object: 'chat.completion.chunk', created: 0, ...fields })}\n\n`,
    );
  const calls = uses.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ choices: [{ index: 0, delta: { role: 'assistant', content: pieces.join(''), tool_calls: calls } }] });
  send({ choices: [{ index: 0, delta: {}, finish_reason: uses.length > 0 ? 'tool_calls' : 'stop' }] });
  const usage = {
    prompt_tokens: tokens.input,
    completion_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
  };
  send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}
