// What OpenCode 1.x sends that its SDK leaves untyped. Everything else is imported from the SDK, whose `v2` folder
// describes the current API of 1.x, and not OpenCode 2.
import type * as Sdk from '@opencode-ai/sdk/v2/types';

/** The SDK does not type the input of any tool. */
interface ToolInput {
  command?: string;
  workdir?: string;
  filePath?: string;
  path?: string;
  pattern?: string;
  prompt?: string;
  patchText?: string;
  /** In a call to `invalid`: the tool that the model asked for. */
  tool?: string;
}

/** Nor does it type a command's exit code, which is null if the command was killed. */
export type ToolPart = Sdk.ToolPart & { state: { input: ToolInput; metadata?: { exit?: number | null } } };

export type Part = Exclude<Sdk.Part, Sdk.ToolPart> | ToolPart;

/** The SDK does not type a question's metadata. `files` are all those that a patch touches. */
export type Question = Sdk.PermissionRequest & {
  metadata: { command?: string; filepath?: string; files?: { filePath: string; movePath?: string }[] };
};

export type Retry = Extract<Sdk.SessionStatus, { type: 'retry' }>;

/** An error of a session, or the body of a refused request. Each kind has only some of these fields. */
export interface ServerError {
  name: string;
  data?: Partial<Sdk.ApiError['data']> & ConfigFault;
}

/** The file at fault and what is wrong with it. The SDK does not list errors in the configuration. */
interface ConfigFault {
  path?: string;
  issues?: { message: string; path?: string[] }[];
}

export type ServerEvent =
  | Exclude<Sdk.Event, Sdk.EventMessagePartUpdated | Sdk.EventPermissionAsked>
  | (Sdk.EventMessagePartUpdated & { properties: { part: Part } })
  | (Sdk.EventPermissionAsked & { properties: Question });
