import { type Static, type TObject, type TProperties, Type } from '@sinclair/typebox';
import type { Config } from '../core/config.ts';
import { AweekError } from '../core/errors.ts';
import { Exactly } from '../core/fields.ts';
import type { Run } from '../core/outcome/run.ts';
import type { TaskKind } from '../core/task/kinds.ts';
import type { Environment } from '../files/environment.ts';
import type { Project } from '../store/project.ts';
import type { Brought } from './brought.ts';

export interface Context {
  project: Project;
  /** Reading it refuses a folder that is not a project of this version. */
  readonly config: Config;
  now: number;
  env: Environment;
  /** Set when the owner calls through a link. */
  brought?: Brought;
  /** The run that is calling. Reading it refuses the owner. */
  readonly run: Run;
}

export interface Operation<Input = Record<string, unknown>, Result = unknown> {
  summary: string;
  input: TObject;
  /** A `destructive` operation refuses without `confirmed: true`. A `read` changes nothing. */
  effect: 'read' | 'write' | 'destructive';
  /** Its name as an agent's tool. An operation with one is for agents inside a run, and any other is for the owner. */
  tool?: string;
  /** A tool that is offered only to the runs of one kind of task. */
  offeredIn?: TaskKind['name'];
  /** Corrects a near miss in the input before it is checked. */
  tidy?(input: Record<string, unknown>): Record<string, unknown>;
  /** It can make work due, so the heartbeat is woken after it. */
  wakes?: boolean;
  /** It works in a folder that is not set up. */
  beforeSetup?: boolean;
  /** It acts where it is called, even below a folder whose project has vanished. */
  setsUp?: boolean;
  /** A `destructive` one that calls `requireConfirmation` itself, once it can say just what it would do. */
  asksItself?: boolean;
  handler(input: Input, context: Context): Result | Promise<Result>;
}

export const Confirmed = Type.Optional(Type.Boolean({ description: 'Pass true once the owner has agreed' }));

/** Declares an operation. `input` lists its fields; a destructive one lists `confirmed: Confirmed` among them. */
export function operation<Fields extends TProperties, Result>(
  definition: Omit<Operation<Static<TObject<Fields>>, Result>, 'input'> & { input: Fields },
): Operation<Static<TObject<Fields>>, Result> {
  return { ...definition, input: Exactly<TProperties>(definition.input) };
}

/** For an operation that is destructive only in some cases. `consequence` is a sentence that the owner can agree to. */
export function requireConfirmation(
  input: { confirmed?: unknown },
  consequence: string,
  code = 'ENOT_CONFIRMED',
): void {
  if (input.confirmed !== true) {
    throw new AweekError(
      code,
      `${consequence} This needs confirmation.`,
      'Ask the owner, then pass "confirmed": true (or --yes).',
    );
  }
}
