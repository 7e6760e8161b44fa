// What OpenCode 2 sends that its client leaves untyped. Everything else is imported from `@opencode/client`.
import type { ToolContent } from '@opencode/client';

/** Every answer comes wrapped in this. */
export interface Answer<Data> {
  data: Data;
}

/** The client does not type the input of any tool. */
export interface ToolInput {
  command?: string;
  workdir?: string;
  path?: string;
  pattern?: string;
  patchText?: string;
  code?: string;
}

export interface ToolCall {
  sessionID: string;
  id: string;
  tool: string;
  input: ToolInput;
}

/** Nor does it type how a command ended. */
export interface ToolSuccess {
  content?: ToolContent[];
  metadata?: { exit?: number; signal?: string; timeout?: boolean };
}
