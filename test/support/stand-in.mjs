// A stand-in for `claude -p` that starts in the time Node does, for tests of breadth through the real Claude runner.
// It is a small client of the scripted model, with Read, Write, Edit, Bash, Agent and MCP tools, and `--resume`.
// It never retries. Plain JavaScript, so that nothing has to compile it first.
// With STAND_IN_FLOOD_MB it prints that much before its turn, in lines of STAND_IN_FLOOD_LINE_BYTES.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { json, text } from 'node:stream/consumers';

const { env } = process;
const args = process.argv.slice(2);
const flag = (name) => args.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3);
const credential = env.ANTHROPIC_API_KEY ?? env.CLAUDE_CODE_OAUTH_TOKEN;

if (args[0] === '--version') {
  console.log('0.0.0 (stand-in)');
  process.exit(0);
}
if (args[0] === 'auth') {
  const apiKeySource = env.ANTHROPIC_API_KEY && 'ANTHROPIC_API_KEY';
  console.log(JSON.stringify({ loggedIn: Boolean(credential), apiProvider: 'firstParty', apiKeySource }));
  process.exit(credential ? 0 : 1);
}

const sessionId = flag('resume') ?? randomUUID();
const model = flag('model') ?? 'stand-in';
const conversationFile = join(env.HOME, '.stand-in', `${sessionId}.json`);
const server = JSON.parse(flag('mcp-config') ?? '{}').mcpServers?.aweek;
const totals = { inputTokens: 0, outputTokens: 0, cacheCreationInputTokens: 0, cacheReadInputTokens: 0, costUSD: 0 };
const modelUsage = { [model]: totals };
const waiting = new Map();
let system = '';

const print = (line) => process.stdout.write(`${JSON.stringify({ ...line, session_id: sessionId })}\n`);

/** Exits once the line has been written. */
function finish(fields) {
  print({ type: 'result', subtype: 'success', is_error: false, modelUsage, ...fields });
  return new Promise(() => process.stdout.write('', () => process.exit(fields.is_error ? 1 : 0)));
}

function hook(input) {
  const id = randomUUID();
  print({ type: 'control_request', request_id: id, request: { subtype: 'hook_callback', input } });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function fail(error, message, { status = null, detail } = {}) {
  const made = { id: randomUUID(), model: '<synthetic>', content: [{ type: 'text', text: message }] };
  print({ type: 'assistant', message: made, parent_tool_use_id: null, error, api_error: detail });
  return finish({ is_error: true, result: message, api_error_status: status });
}

function failureOf(status, message) {
  if (/credit balance/.test(message)) return 'billing_error';
  const named = { 401: 'authentication_failed', 404: 'model_not_found', 429: 'rate_limit' }[status];
  return named ?? (status >= 500 ? 'server_error' : 'invalid_request');
}

/** As with the real CLI, only a subscription reports its limits. */
function reportLimits(headers) {
  const header = (name) => headers[`anthropic-ratelimit-unified-${name}`];
  if (env.ANTHROPIC_API_KEY || !header('status')) return;
  const window = (name) => ({
    utilization: Number(header(`${name}-utilization`)),
    resetsAt: Number(header(`${name}-reset`)),
  });
  const unifiedWindows = { five_hour: window('5h'), seven_day: window('7d') };
  const info = { status: header('status'), resetsAt: Number(header('reset')), unifiedWindows };
  print({ type: 'rate_limit_event', rate_limit_info: info });
}

async function callModel(messages, parent) {
  const tools = Object.keys(TOOLS).map((name) => ({ name }));
  const outgoing = request(`${env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': credential },
  });
  outgoing.end(JSON.stringify({ model, stream: true, system: parent ? 'A subagent.' : system, messages, tools }));
  const [response] = await once(outgoing, 'response').catch((error) =>
    fail('server_error', error.message, { detail: 'connection_failed' }),
  );
  reportLimits(response.headers);
  if (response.statusCode !== 200) {
    const { error } = await json(response);
    await fail(failureOf(response.statusCode, error.message), error.message, { status: response.statusCode });
  }
  let message;
  try {
    for await (const line of createInterface({ input: response })) {
      if (!line.startsWith('data: ')) continue;
      const event = JSON.parse(line.slice(6));
      if (!parent) print({ type: 'stream_event', event, parent_tool_use_id: null });
      const block = message?.content.at(-1);
      if (event.type === 'message_start') message = event.message;
      else if (event.type === 'content_block_start') message.content.push(event.content_block);
      else if (event.delta?.text) block.text += event.delta.text;
      else if (event.delta?.partial_json) block.input = JSON.parse(event.delta.partial_json);
      else if (event.type === 'content_block_stop') {
        print({ type: 'assistant', message: { ...message, content: [block] }, parent_tool_use_id: parent });
      } else if (event.type === 'message_delta') Object.assign(message, event.delta, { usage: event.usage });
    }
  } catch (error) {
    await fail('server_error', error.message);
  }
  const { usage } = message;
  totals.inputTokens += usage.input_tokens;
  totals.outputTokens += usage.output_tokens;
  totals.cacheCreationInputTokens += usage.cache_creation_input_tokens;
  totals.cacheReadInputTokens += usage.cache_read_input_tokens;
  totals.costUSD += (usage.input_tokens * 3 + usage.output_tokens * 15) / 1e6;
  return message;
}

/** The id of the subagent that a call started. */
const agentOf = (call) => (call ? `agent-${call}` : undefined);

const TOOLS = {
  Read: (input) => readFileSync(input.file_path, 'utf8'),
  Write({ file_path: path, content }) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return `Wrote ${path}`;
  },
  Edit: (input) =>
    TOOLS.Write({ ...input, content: TOOLS.Read(input).replace(input.old_string, () => input.new_string) }),
  async Bash({ command }) {
    const shell = spawn('/bin/bash', ['-c', `exec 2>&1\n${command}`], {
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [output, [code]] = await Promise.all([text(shell.stdout), once(shell, 'exit')]);
    if (code !== 0) throw new Error(`Exit code ${code}\n${output}`);
    return output.trimEnd();
  },
  async Agent({ prompt }, id) {
    await hook({ hook_event_name: 'SubagentStart', agent_id: agentOf(id) });
    const answer = await converse([{ role: 'user', content: prompt }], id);
    await hook({ hook_event_name: 'SubagentStop', agent_id: agentOf(id) });
    return textOf(answer);
  },
};

let mcp;

/** The server starts at the first call, so a run that makes none does not pay for it. */
async function connectMcp() {
  const child = spawn(server.command, server.args, {
    env: { ...env, ...server.env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function call(method, params) {
    send({ id: randomUUID(), method, params });
    const { result, error } = JSON.parse((await replies.next()).value);
    if (error) throw new Error(error.message);
    return result;
  }
  const clientInfo = { name: 'stand-in', version: '0' };
  await call('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return call;
}

async function callMcp(name, input) {
  if (!server || !name.startsWith('mcp__aweek__')) throw new Error(`No such tool available: ${name}`);
  mcp ??= await connectMcp();
  const result = await mcp('tools/call', { name: name.slice('mcp__aweek__'.length), arguments: input });
  if (result.isError) throw new Error(textOf(result));
  return textOf(result);
}

async function useTool({ id, name, input }, parent) {
  const asked = {
    agent_id: agentOf(parent),
    hook_event_name: 'PreToolUse',
    tool_name: name,
    tool_input: input,
    tool_use_id: id,
    cwd: process.cwd(),
  };
  const { hookSpecificOutput: decision } = await hook(asked);
  try {
    if (decision.permissionDecision === 'deny') throw new Error(decision.permissionDecisionReason);
    return { type: 'tool_result', tool_use_id: id, content: await (TOOLS[name]?.(input, id) ?? callMcp(name, input)) };
  } catch (error) {
    return { type: 'tool_result', tool_use_id: id, content: error.message, is_error: true };
  }
}

function textOf({ content }) {
  return content.flatMap((block) => block.text ?? []).join('\n');
}

function save(messages) {
  mkdirSync(dirname(conversationFile), { recursive: true });
  writeFileSync(`${conversationFile}.new`, JSON.stringify(messages));
  renameSync(`${conversationFile}.new`, conversationFile);
}

async function converse(messages, parent = null) {
  for (;;) {
    if (!parent) save(messages);
    const answer = await callModel(messages, parent);
    messages.push({ role: 'assistant', content: answer.content });
    if (!parent) save(messages);
    const uses = answer.content.filter(({ type }) => type === 'tool_use');
    if (uses.length === 0) return answer;
    const pending = [];
    for (const use of uses) {
      const ended = useTool(use, parent).then((result) => {
        print({ type: 'user', message: { content: [result] }, parent_tool_use_id: parent });
        return result;
      });
      // Only subagents work side by side.
      pending.push(use.name === 'Agent' ? ended : await ended);
    }
    const results = await Promise.all(pending);
    const calls = uses.map(({ name, input }, index) => ({
      tool_name: name,
      tool_input: input,
      tool_response: results[index].content,
    }));
    const answered = await hook({ hook_event_name: 'PostToolBatch', agent_id: agentOf(parent), tool_calls: calls });
    const note = answered.hookSpecificOutput?.additionalContext;
    const notes = note ? [{ type: 'text', text: `<system-reminder>${note}</system-reminder>` }] : [];
    messages.push({ role: 'user', content: [...results, ...notes] });
  }
}

/** Prints tool results, which are the lines that aweek does most with. */
async function flood(bytes, lineBytes) {
  const content = 'word '.repeat(lineBytes / 5);
  for (let printed = 0; printed < bytes; printed += lineBytes) {
    const result = { type: 'tool_result', tool_use_id: randomUUID(), content };
    if (!print({ type: 'user', message: { content: [result] }, parent_tool_use_id: null }))
      await once(process.stdout, 'drain');
  }
}

async function takeTurn(prompt) {
  print({ type: 'system', subtype: 'init' });
  await flood(Number(env.STAND_IN_FLOOD_MB ?? 0) * 1e6, Number(env.STAND_IN_FLOOD_LINE_BYTES ?? 50_000));
  if (!credential) await fail('authentication_failed', 'Not logged in');
  const earlier = flag('resume') ? JSON.parse(readFileSync(conversationFile, 'utf8')) : [];
  const answer = await converse([...earlier, prompt]);
  await finish({ result: textOf(answer), stop_reason: answer.stop_reason });
}

process.on('SIGINT', () => finish({ subtype: 'error_during_execution', is_error: true }));
if (flag('resume') && !existsSync(conversationFile))
  await finish({ subtype: 'error_during_execution', is_error: true });

for await (const line of createInterface({ input: process.stdin })) {
  const { type, message, request: asked, request_id, response } = JSON.parse(line);
  if (type === 'user') void takeTurn(message);
  else if (type === 'control_response') waiting.get(response.request_id)?.(response.response);
  else {
    if (asked.subtype === 'initialize')
      system = [asked.systemPrompt ?? [], asked.appendSystemPrompt].flat().join('\n\n');
    const answer = { subtype: 'success', request_id, response: { session: { model_usage: modelUsage } } };
    print({ type: 'control_response', response: answer });
  }
}
