// All that passes between a run and whoever started it. Every part is plain JSON, so the two need not share a process.
import type { Flight } from '../core/budget/reservations.ts';
import type { RunnerName } from '../core/fields.ts';
import type { Ending } from '../core/outcome/ending.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Standing } from '../core/outcome/standing.ts';
import type { Change, Start } from '../core/result/result.ts';
import type { Verify } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import type { CommandResult } from '../process/command.ts';
import type { TurnEvent, TurnRequest } from '../runners/runner.ts';

export interface RunSpec {
  /** Also the mark in the environment of every process of the run. */
  id: string;
  runner: RunnerName;
  projectDir: string;
  /** The whole environment of the gate, the CLI and the check. */
  env: Environment;
  agent: Pick<TurnRequest, 'identity' | 'banner' | 'model' | 'keyless' | 'webSearch' | 'bounds' | 'ownVariables'>;
  script: Script;
  /** `command` is for the gate and the check. */
  limitsSec: { run: number; silence: number; command: number };
  /** A command to run first, or what it printed when it opened for an earlier run. */
  gate?: { command: string } | { data: string };
  worktree?: WorktreeSpec;
  /** `filesBefore` is what the task's last `required-files` event said. In a revision, the last version's files count. */
  check?: Verify & { deliverablesDir: string; filesBefore: Record<string, string>; isRevision?: boolean };
  /** The run is on another machine, from which only its deliverables and its commits reach the owner. */
  isElsewhere?: boolean;
}

export interface WorktreeSpec {
  projectId: string;
  agent: string;
  taskId: string;
  /** Git's environment. */
  env: Environment;
  /** The files, relative to the project, that the task is known to make. */
  outputs: string[];
  /** The subject of aweek's commit. */
  subject: string;
  /** False for a run that only looks at the work, and leaves no branch. */
  keepsWork: boolean;
  baseBranch?: string;
  /** The owner's command that prepares a new worktree. */
  setup?: string;
  /** The earlier work that a new branch starts from, in place of the base. */
  after?: Start;
  /** What the task's earlier runs have on record. `lastHead` brings back a branch that has been deleted. */
  start?: Start;
  branch?: string;
  lastHead?: string;
  /** Whether the run begins by merging the base in, since the change could not be merged into it. */
  mergesBase?: boolean;
}

/** What the agent is told. A message is an opening or the continuation, then the gate's output, then the closing. */
export interface Script {
  opening: string;
  /** In place of `opening`, when the provider has refused the earlier conversation. */
  openingAfterRefusal?: string;
  /** The conversation to resume. With a `folder`, it is resumed only there. */
  resume?: { id: string; runner: RunnerName; folder?: string; continuation: string };
  closing?: string;
  /** Repeated to the model after its CLI has compacted the conversation. */
  brief?: string;
  /** Said once to an agent that ends without a report. */
  reminder?: string;
}

export type RunEvent =
  | Exclude<TurnEvent, { type: 'end' | 'conversation' }>
  /** The model has answered, so the conversation can be resumed. */
  | { type: 'conversation'; id: string; folder: string }
  /** What aweek is about to say. */
  | { type: 'prompt'; text: string; isReminder?: boolean }
  /** The earlier conversation is given up: its CLI has lost it, the provider refuses it, or the run is elsewhere now. */
  | { type: 'restart'; because: 'lost' | 'refused' | 'moved' }
  /** A remark of aweek's, for the transcript. */
  | { type: 'note'; text: string }
  /** How the files that the check requires look. The next run's spec needs it. */
  | { type: 'required-files'; stamps: Record<string, string> }
  /** The agent has stopped working. `written` are the paths that its file tools changed. */
  | { type: 'work'; folder: string; written: string[]; lastText?: string; answer?: string }
  /** The worktree is open. `stale` says why its base could not be fetched. */
  | { type: 'start'; start: Start; stale?: string }
  /** The change that the task's last run left, if any. */
  | { type: 'change'; change?: Change; completes: boolean }
  | { type: 'worktree'; worktree: NonNullable<Run['worktree']> }
  /** Always the last event, sent once no process of the run is alive. */
  | { type: 'end'; ending: Ending };

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
}

/** aweek's own tools. A call that is refused is a result too. */
export interface Toolbox {
  list(): Promise<ToolDescription[]>;
  call(name: string, input: unknown): Promise<{ text: string; isError: boolean }>;
}

/** What a run can ask. It takes no step until its last event has been taken, and stops once `signal` is aborted. */
export interface Supervisor {
  tools: Toolbox;
  /** Whether what the gate printed is work to do. `data` is for the prompt. */
  admit(gate: CommandResult): Promise<{ data: string } | Ending>;
  /** What the agent has said through its tools so far. */
  standing(): Promise<Standing>;
  /** Reports the steps in flight, and returns how many of the `wanted` new steps may begin now. Never throws. */
  reserve?(flight: Flight, wanted: number): Promise<number>;
  /** Its reason is a `Stop`. */
  signal: AbortSignal;
}
