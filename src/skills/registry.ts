// Every door (`aweek exec`, the plain commands, MCP, the JSON API, Slack, the library) calls operations through here.
import { explainAbsence, findLoss, vanishedAbove } from '../backup/losses.ts';
import { AweekError, SchemaError } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import { didYouMean, validate } from '../core/validate.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import { ensureIdentity } from '../store/identity.ts';
import { refuseIfLinked } from '../store/links.ts';
import { migrate } from '../store/migrations.ts';
import { findProjectDir, Project } from '../store/project.ts';
import type { Brought } from './brought.ts';
import { type Context, type Operation, requireConfirmation } from './operation.ts';

/** A module is loaded when it is first used, which keeps every command quick to start. */
const MODULES = {
  setup: () => import('./setup/operations.ts'),
  doctor: () => import('./doctor/operations.ts'),
  backup: () => import('./backup/operations.ts'),
  config: () => import('./config/operations.ts'),
  hire: () => import('./hire/operations.ts'),
  templates: () => import('./templates/operations.ts'),
  team: () => import('./team/operations.ts'),
  manage: () => import('./manage/operations.ts'),
  plan: () => import('./plan/operations.ts'),
  planning: () => import('./planning/operations.ts'),
  calendar: () => import('./calendar/operations.ts'),
  routines: () => import('./routines/operations.ts'),
  'delegate-task': () => import('./delegate-task/operations.ts'),
  tasks: () => import('./tasks/operations.ts'),
  results: () => import('./results/operations.ts'),
  runs: () => import('./runs/operations.ts'),
  deliverables: () => import('./deliverables/operations.ts'),
  inbox: () => import('./inbox/operations.ts'),
  summary: () => import('./summary/operations.ts'),
  projects: () => import('./projects/operations.ts'),
  query: () => import('./query/operations.ts'),
  usage: () => import('./usage/operations.ts'),
  memory: () => import('./memory/operations.ts'),
  reviews: () => import('./reviews/operations.ts'),
  notifications: () => import('./notifications/operations.ts'),
  machines: () => import('./machines/operations.ts'),
  heartbeat: () => import('./heartbeat/operations.ts'),
  'slack-init': () => import('./slack-init/operations.ts'),
  agent: () => import('./agent/operations.ts'),
};

export type ModuleName = keyof typeof MODULES;
export const MODULE_NAMES = Object.keys(MODULES) as ModuleName[];
/** Those that hold an agent's tools. A run loads no others. */
export const MODULES_WITH_TOOLS: readonly ModuleName[] = ['planning', 'memory', 'agent'];

type Declared<Module extends ModuleName> = Awaited<ReturnType<(typeof MODULES)[Module]>>['operations'];

type Callable<Declaration> =
  Declaration extends Operation<infer Input, infer Result>
    ? object extends Input
      ? (input?: Input) => Promise<Result>
      : (input: Input) => Promise<Result>
    : never;

/** Every operation as a typed function: `aweek.plan.approve({ agent })`. */
export type Operations = {
  [Module in ModuleName]: { [Name in keyof Declared<Module>]: Callable<Declared<Module>[Name]> };
};

export type ResultOf<Module extends ModuleName, Name extends keyof Declared<Module>> =
  Declared<Module>[Name] extends Operation<infer _Input, infer Result> ? Result : never;

export interface CallOptions {
  /** Unset, the nearest folder upward that holds `.aweek/`. */
  projectDir?: string;
  env?: Environment;
}

/** For a call that has come through a link. */
export interface VisitOptions extends CallOptions {
  brought?: Brought;
}

/** Calls an operation of a project that is chosen already. */
export type Call = (module: string, name: string, input: unknown) => Promise<unknown>;

export async function loadModule(module: string): Promise<Record<string, Operation>> {
  if (Object.hasOwn(MODULES, module))
    return (await MODULES[module as ModuleName]()).operations as Record<string, Operation>;
  const message = `There is no module "${module}".${didYouMean(module, MODULE_NAMES)}`;
  throw new AweekError('EUNKNOWN_OPERATION', message, 'List the modules with `aweek exec`.');
}

export async function loadOperation(module: string, name: string): Promise<Operation> {
  const declared = await loadModule(module);
  const found = Object.hasOwn(declared, name) ? declared[name] : undefined;
  if (found) return found;
  const message = `The module ${module} has no operation "${name}".${didYouMean(name, Object.keys(declared))}`;
  throw new AweekError('EUNKNOWN_OPERATION', message, `List its operations with \`aweek exec ${module}\`.`);
}

export async function listOperations(
  modules: readonly ModuleName[] = MODULE_NAMES,
): Promise<{ module: ModuleName; name: string; operation: Operation }[]> {
  const ofModule = async (module: ModuleName): ReturnType<typeof listOperations> =>
    Object.entries(await loadModule(module)).map(([name, operation]) => ({ module, name, operation }));
  return (await Promise.all(modules.map(ofModule))).flat();
}

/** For the few things, such as a tick, that belong to the owner and are not operations. */
export function refuseInsideRun(env: Environment, what: string): void {
  if (!env.AWEEK_RUN_ID) return;
  throw new AweekError(
    'EOWNER_ONLY',
    `Only the owner may use ${what}, and this is an agent's run.`,
    'Ask with the ask_owner tool.',
  );
}

/** A Slack turn that does not bypass permissions may be acting on text from the web. */
export function refuseIfReadOnly(env: Environment, what: string): void {
  if (!env.AWEEK_READ_ONLY) return;
  throw new AweekError(
    'EREAD_ONLY',
    `${what} changes the project, and this conversation may only read (AWEEK_READ_ONLY).`,
    'The owner can do it with a button in Slack, in the dashboard or at a terminal.',
  );
}

/** Finds the project, or where one has vanished from, and migrates it if its format is an older one. */
export function openProject({ projectDir, env = process.env }: CallOptions, findsVanished = true): Project {
  const named = projectDir ?? (env.AWEEK_RUN_ID ? env.AWEEK_PROJECT_DIR : undefined);
  refuseIfLinked(named, env);
  const vanished = named === undefined && findsVanished ? vanishedAbove(process.cwd(), env) : undefined;
  const dir = vanished?.dir ?? findProjectDir(named, process.cwd());
  migrate(dir);
  return new Project(dir);
}

function requireProject(project: Project, env: Environment): void {
  try {
    readConfig(project);
  } catch (error) {
    throw explainAbsence(error, project.dir, env);
  }
}

/** Whatever the owner asks for, the answer also says if files have vanished. */
async function withLoss(result: unknown, project: Project, env: Environment): Promise<unknown> {
  const isObject = typeof result === 'object' && result !== null && !Array.isArray(result);
  // The operation has done its work, so no failure to look may pass for its own.
  const dataLoss = isObject && (await findLoss(project, env).catch(() => undefined));
  return dataLoss ? { ...result, dataLoss } : result;
}

/** The checks that need no project: who calls, and with what. */
export async function admit(
  module: string,
  name: string,
  given: unknown,
  env: Environment,
): Promise<{ declared: Operation; input: Record<string, unknown> }> {
  const declared = await loadOperation(module, name);
  if (!declared.tool) refuseInsideRun(env, `\`${module} ${name}\``);
  if (declared.effect !== 'read') refuseIfReadOnly(env, `\`${module} ${name}\``);
  // An agent may have no shell in which to ask for help.
  const hint = declared.tool
    ? `Its fields are: ${Object.keys(declared.input.properties).join(', ') || 'none'}. Nothing was changed, so call it again.`
    : `See its input with \`aweek exec ${module} ${name} --help\`. Nothing was changed.`;
  const tidied = declared.tidy && given && typeof given === 'object' ? declared.tidy({ ...given }) : given;
  const input = validate(
    declared.input,
    withoutNeedlessConfirmation(declared, tidied ?? {}),
    (flaw) => new SchemaError(flaw, hint),
  );
  return { declared, input };
}

export async function call(
  module: string,
  name: string,
  given: unknown,
  options: VisitOptions = {},
  open = openProject,
): Promise<unknown> {
  const { env = process.env, brought } = options;
  let { declared, input } = await admit(module, name, given, env);
  const project = open(options, !declared.setsUp);
  if (!declared.beforeSetup) requireProject(project, env);
  if (declared.effect === 'destructive' && !declared.asksItself) requireConfirmation(input, `${declared.summary}.`);
  if (declared.effect !== 'read' && !declared.tool && !declared.beforeSetup) ensureIdentity(project, env);
  let run: Run | undefined;
  if (declared.tool) ({ run, input } = (await import('./agent/caller.ts')).admitAgent(project, env, input));

  const context: Context = {
    project,
    env,
    now: Date.now(),
    brought,
    get config() {
      return readConfig(project);
    },
    get run() {
      if (!run) throw new Error(`${module} ${name} is not a tool, so no run calls it.`);
      return run;
    },
  };
  const handle = (): unknown => declared.handler(input, context);
  const result = await (declared.effect === 'read' ? project.readingOnce(handle) : handle());
  if (declared.wakes) await (await import('../heartbeat/wake.ts')).wake(project, env);
  return declared.tool ? result : withLoss(result, project, env);
}

/** Agreeing to something that needed no agreement is not a mistake. */
function withoutNeedlessConfirmation(declared: Operation, input: unknown): unknown {
  if (
    typeof input !== 'object' ||
    input === null ||
    !('confirmed' in input) ||
    'confirmed' in declared.input.properties
  )
    return input;
  const { confirmed: _, ...rest } = input;
  return rest;
}

export function createAweek(options: CallOptions = {}): Operations {
  return operationsThrough((module, name, input) => call(module, name, input, options));
}

export function operationsThrough(through: Call): Operations {
  const bind = (module: string): object =>
    new Proxy(
      {},
      {
        get: (_, name) => (name === 'then' ? undefined : (input: unknown) => through(module, String(name), input)),
      },
    );
  return Object.fromEntries(MODULE_NAMES.map((module) => [module, bind(module)])) as Operations;
}
