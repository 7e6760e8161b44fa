// Debian's Firefox in a scratch profile, driven through WebDriver BiDi. Playwright needs commands that it lacks.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { browserEnv } from '../test/dashboard/browser.ts';
import { eventually } from '../test/support/sandbox.ts';

/** With no name to look up and no proxy to ask, it can reach only the address that it is given. */
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.update.disabledForTesting': true,
  'app.normandy.enabled': false,
  'extensions.update.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
};

/** As WebDriver spells them among typed text. */
export const KEYS = { enter: '\uE007', escape: '\uE00C' };

interface RemoteValue {
  type: string;
  value?: unknown;
}

function plain({ type, value }: RemoteValue): unknown {
  if (type === 'array') return (value as RemoteValue[] | undefined)?.map(plain);
  if (type !== 'object') return value;
  return Object.fromEntries(((value ?? []) as [string, RemoteValue][]).map(([key, each]) => [key, plain(each)]));
}

async function launch(home: string): Promise<WebSocket> {
  const profile = join(home, 'firefox');
  mkdirSync(profile, { recursive: true });
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const args = ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0', 'about:blank'];
  const child = spawn('firefox-esr', args, {
    // With this set, Firefox itself refuses any connection beyond this machine.
    env: { ...browserEnv(home), MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1', MOZ_CRASHREPORTER_DISABLE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => void (child.kill() && (await closed)));
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  const address = () => /ws:\/\/\S+(?=\n)/.exec(said)?.[0];
  await eventually(() => address() || child.exitCode !== null);
  if (!address()) throw new Error(`Firefox did not start: ${said}`);
  const socket = new WebSocket(`${address()}/session`);
  await once(socket, 'open');
  return socket;
}

/** One tab, and the uncaught errors of its pages. */
export async function openFirefox(home: string) {
  const socket = await launch(home);
  const replies = new EventEmitter();
  const errors: string[] = [];
  socket.on('error', () => {});
  socket.on('message', (data) => {
    const { id, params, ...reply } = JSON.parse(String(data));
    if (id) replies.emit(String(id), reply);
    else if (params.level === 'error') errors.push(params.text);
  });

  let lastId = 0;
  async function send(method: string, params: object) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const [{ error, message, result }] = await once(replies, String(id));
    if (error) throw new Error(`${method}: ${error}: ${message}`);
    return result;
  }

  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  const perform = (source: object) => send('input.performActions', { context, actions: [source] });

  /** Takes what Playwright's does: a script, or a function and its argument. */
  async function evaluate(code: string | ((given: never) => unknown), given?: unknown) {
    const expression = typeof code === 'string' ? code : `(${code})(${JSON.stringify(given)})`;
    const answer = await send('script.evaluate', { expression, target: { context }, awaitPromise: true });
    if (answer.type === 'exception') throw new Error(answer.exceptionDetails.text);
    return plain(answer.result);
  }

  return {
    errors,
    evaluate,
    goto: (url: string) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    resize: (viewport: { width: number; height: number }) => send('browsingContext.setViewport', { context, viewport }),
    /** Waits until the script is true. It may fail meanwhile, as between one document and the next. */
    until: (script: string) => eventually(() => evaluate(script).catch(() => false)),
    type: (text: string) =>
      perform({
        type: 'key',
        id: 'keyboard',
        actions: [...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
      }),
  };
}
