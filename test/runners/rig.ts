// A scratch project, a scripted model and a runner, for the conformance suite.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { sumUsage, type Usage } from '../../src/core/budget/usage.ts';
import { ProcessFamily } from '../../src/process/processes.ts';
import { loadRunner } from '../../src/runners/index.ts';
import type { Bounds, TurnEvent, TurnRequest } from '../../src/runners/runner.ts';
import { type Host, type HostOptions, hostEnv, runnerOf } from '../support/hosts.ts';
import { type Script, startModel } from '../support/scripted-model.ts';

export const ECHO_SERVER = [process.execPath, fileURLToPath(new URL('echo-server.mjs', import.meta.url))];

export interface RunOptions extends Partial<TurnRequest> {
  /** Stops the run at the first event for which this holds. */
  stopWhen?: (event: TurnEvent) => boolean;
  onEvent?: (event: TurnEvent, earlier: TurnEvent[]) => unknown;
}

export function tokensOf(total: Usage[]) {
  const { input, output, cacheWrite, cacheRead } = sumUsage(total);
  return { input, output, cacheWrite, cacheRead };
}

export async function rig(host: Host, script?: Script, auth?: HostOptions['auth']) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-runner-')));
  // Spaces, glob characters and CJK, so that every test proves that they work.
  const project = join(root, 'my [big] 项目 (v*)');
  mkdirSync(project);
  const model = await startModel(script);
  onTestFinished(async () => {
    await model.close();
    rmSync(root, { recursive: true, force: true });
  });
  const env = hostEnv(host, { home: join(root, 'home'), modelUrl: model.url, auth });
  const runner = await loadRunner(runnerOf(host));
  const deliverablesDir = join(project, '.aweek/agents/writer/artifacts/task-1');
  const bounds = (changes: Partial<Bounds> = {}): Bounds => ({
    access: 'edit',
    allow: [],
    deny: [],
    projectDir: project,
    deliverablesDir,
    ...changes,
  });

  function put(path: string, content: string) {
    mkdirSync(dirname(resolve(project, path)), { recursive: true });
    writeFileSync(resolve(project, path), content, { mode: 0o755 });
  }

  async function run({ stopWhen, onEvent, ...changes }: RunOptions = {}) {
    const stopper = new AbortController();
    const request: TurnRequest = {
      mark: randomUUID(),
      identity: { slug: 'writer', systemPrompt: 'You are the writer.' },
      banner: 'This run is unattended.',
      prompt: 'Do the task.',
      folder: project,
      bounds: bounds(),
      env,
      signal: stopper.signal,
      ...changes,
    };
    const events: TurnEvent[] = [];
    for await (const event of runner.run(request)) {
      await onEvent?.(event, events);
      events.push(event);
      if (stopWhen?.(event)) stopper.abort();
    }
    const all = <Type extends TurnEvent['type']>(type: Type) =>
      events.filter((event): event is Extract<TurnEvent, { type: Type }> => event.type === type);
    const last = events.at(-1);
    const usage = all('usage').at(-1)?.total ?? [];
    return {
      all,
      usage,
      tokens: tokensOf(usage),
      ending: last?.type === 'end' ? last.ending : undefined,
      conversationId: all('conversation')[0]?.id,
      survivors: new ProcessFamily(request).survey(),
    };
  }

  return { root, project, deliverablesDir, model, env, runner, bounds, put, run };
}
