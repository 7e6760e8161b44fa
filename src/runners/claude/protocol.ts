// The parts of Claude Code's stream-json that aweek reads. Lines of other types are ignored.

export interface ApiUsage {
  input_tokens?: number;
  output_tokens?: number;
  cache_creation_input_tokens?: number;
  cache_read_input_tokens?: number;
}

export type ModelUsage = Record<
  string,
  {
    inputTokens?: number;
    outputTokens?: number;
    cacheCreationInputTokens?: number;
    cacheReadInputTokens?: number;
    costUSD?: number;
  }
>;

export type Block =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: ToolInput }
  | { type: 'tool_result'; tool_use_id: string; content?: string | Block[]; is_error?: boolean };

export interface ToolInput {
  command?: string;
  file_path?: string;
  notebook_path?: string;
  path?: string;
  pattern?: string;
  isolation?: string;
}

export interface ApiMessage {
  id: string;
  model: string;
  content: Block[];
  usage?: ApiUsage;
}

export interface AssistantLine {
  type: 'assistant';
  message: ApiMessage;
  parent_tool_use_id: string | null;
  session_id: string;
  /** Both are set on the message that the CLI makes up to report a failure. */
  error?: string;
  api_error?: string;
}

export interface StreamLine {
  type: 'stream_event';
  parent_tool_use_id: string | null;
  session_id: string;
  event:
    | { type: 'message_start'; message: ApiMessage }
    | { type: 'content_block_delta'; delta: { text?: string } }
    | { type: 'message_delta'; delta: { stop_reason?: string | null }; usage?: ApiUsage };
}

export interface ResultLine {
  type: 'result';
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  stop_reason?: string | null;
  terminal_reason?: string;
  /** How many times the model was called. */
  num_turns?: number;
  api_error_status?: number | null;
  modelUsage?: ModelUsage;
  permission_denials?: { tool_name: string; tool_use_id: string; tool_input: ToolInput }[];
}

export interface RetryLine {
  type: 'system';
  subtype: 'api_retry';
  retry_delay_ms: number;
  error_status: number | null;
}

export interface RateLimitLine {
  type: 'rate_limit_event';
  rate_limit_info: {
    status: string;
    /** Such as `five_hour`, or `seven_day_opus` for a limit on one model. */
    rateLimitType?: string;
    /** In epoch seconds, here and below. */
    resetsAt?: number;
    unifiedWindows?: Record<string, { utilization?: number; resetsAt?: number }>;
  };
}

export interface ToolHook {
  hook_event_name: 'PreToolUse';
  tool_name: string;
  tool_input: ToolInput;
  tool_use_id: string;
  cwd: string;
  agent_id?: string;
  transcript_path?: string;
}

/** The hooks between two steps. `agent_id` is a subagent's. */
export interface StepHook {
  hook_event_name: 'PostToolBatch' | 'SubagentStart' | 'SubagentStop';
  agent_id?: string;
  tool_calls?: { tool_name: string; tool_input?: ToolInput; tool_response?: string | Block[] }[];
}

export interface PermissionQuestion {
  subtype: 'can_use_tool';
  tool_name: string;
  tool_use_id: string;
  input: ToolInput;
  decision_reason_type?: string;
  /** Set if a rule asks about it, though the CLI gives another reason. */
  matched_ask_rule?: object;
}

export interface McpServer {
  name: string;
  status: string;
  tools?: { name: string }[];
}

export interface ControlRequestLine {
  type: 'control_request';
  request_id: string;
  request:
    | { subtype: 'hook_callback'; input: ToolHook | StepHook | { hook_event_name: 'SessionStart' } }
    | PermissionQuestion;
}

export interface ControlResponseLine {
  type: 'control_response';
  response: {
    subtype: 'success' | 'error';
    request_id: string;
    error?: string;
    response?: {
      mcpServers?: McpServer[];
      hooks_applied?: boolean;
      rate_limits_available?: boolean;
      session?: { model_usage?: ModelUsage };
    };
  };
}

export type Line =
  | AssistantLine
  | StreamLine
  | ResultLine
  | RetryLine
  | RateLimitLine
  | ControlRequestLine
  | ControlResponseLine
  | { type: 'system'; subtype: 'init'; claude_code_version?: string }
  /** `stdout` is what one of the owner's hooks printed. */
  | { type: 'system'; subtype: 'hook_response'; stdout?: string }
  /** A subagent has ended, however it did. `task_id` is its `agent_id`. */
  | { type: 'system'; subtype: 'task_notification'; task_id: string }
  | { type: 'system'; subtype: 'compact_boundary' }
  | { type: 'tool_progress' }
  | { type: 'user'; message: { content: string | Block[] }; parent_tool_use_id: string | null };

/** The thread of the main agent. */
export const MAIN = 'main';

export function textOf(content: string | Block[] = []): string {
  if (typeof content === 'string') return content;
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
}
