// All that the laptop can ask of the server. What does work is loaded when it is first asked for.
import { appendFileSync, existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { invalidInput } from '../../../core/errors.ts';
import { homeOf } from '../../../files/home.ts';
import type { Brought } from '../../../skills/brought.ts';
import type { CommandLine, Ending, TunnelEnd, Variables } from '../protocol.ts';
import { pieceOf, scratchPath } from '../scratch.ts';
import { type CommandMethods, withVariables } from './command.ts';

export interface Place {
  dir: string;
  exists: boolean;
}

interface Request {
  module: string;
  name: string;
  input: object;
  brought?: Brought;
  variables?: Variables;
}

function placeOf(path: string): Place {
  const dir = resolve(homeOf(process.env), path.replace(/^~(\/+|$)/, ''));
  if (!existsSync(dir)) return { dir, exists: false };
  if (statSync(dir).isDirectory()) return { dir: realpathSync(dir), exists: true };
  throw invalidInput(`${dir} on the server is a file.`, "Name the project's folder.");
}

export function serverMethods(run: (line: CommandLine, dir: string) => Promise<Ending>) {
  let dir = '';

  async function call({ module, name, input, brought, variables }: Request): Promise<unknown> {
    const env = withVariables({ ...process.env }, variables);
    // Programs read this answer, so a failure is left for the next plain command to report.
    await (await import('../../../service/upgrade.ts')).refreshAfterUpgrade(env).catch(() => {});
    return (await import('../../../skills/registry.ts')).call(module, name, input, { projectDir: dir, env, brought });
  }

  /** Makes a method of a function that takes the project's folder and the input. */
  const from =
    <Module>(load: () => Promise<Module>) =>
    <Input, Answer>(pick: (module: Module) => (dir: string, input: Input) => Answer) =>
    async (input: Input): Promise<Awaited<Answer>> =>
      await pick(await load())(dir, input);
  const ofRepository = from(() => import('./repository.ts'));
  const ofArrival = from(() => import('./arrival.ts'));

  return {
    enter({ path }: { path: string }): Place {
      const place = placeOf(path);
      dir = place.dir;
      return place;
    },
    run: (line: CommandLine) => run(line, dir),
    call,
    exportTeam: from(() => import('./export.ts'))((module) => module.exportTeam),

    scratchPath: ({ name }: { name: string }) => scratchPath(name),
    append({ name, bytes }: { name: string; bytes: string }): string {
      appendFileSync(scratchPath(name), Buffer.from(bytes, 'base64'));
      return scratchPath(name);
    },
    read: ({ name, offset }: { name: string; offset: number }) => pieceOf(scratchPath(name), offset).toString('base64'),

    branches: ofRepository((module) => module.branches),
    landmarks: ofRepository((module) => module.landmarks),
    knownCommits: ofRepository((module) => module.knownCommits),
    pack: ofRepository((module) => module.packCommits),
    unpack: ofRepository((module) => module.unpackCommits),
    openRepository: ofRepository((module) => module.openRepository),
    placeRefs: ofRepository((module) => module.placeRefs),

    team: ofArrival((module) => module.team),
    checkRoom: ofArrival((module) => module.checkRoom),
    makeRoom: ofArrival((module) => module.makeRoom),
    receive: ofArrival((module) => module.receive),
    activate: ofArrival((module) => module.activate),
    settle: ofArrival((module) => module.settle),
  };
}

export type ServerMethods = ReturnType<typeof serverMethods> & CommandMethods & TunnelEnd;
