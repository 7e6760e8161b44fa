// The built `aweek serve` on a free loopback port, in a sandbox.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { eventually, type Sandbox } from '../support/sandbox.ts';

interface Asking {
  method?: string;
  headers?: Record<string, string>;
}

export async function serve(box: Sandbox, args: string[] = [], env: Record<string, string> = {}) {
  const server = box.start(['serve', '--port', '0', '--no-open', ...args], { env });
  await eventually(() => server.output.stdout.includes('http://') || server.child.exitCode !== null);
  const [url] = /http:\/\/\S+/.exec(server.output.stdout) ?? [];
  if (!url) throw new Error(`The server did not start: ${server.output.stderr}`);
  const { port, origin } = new URL(url);

  /** Unlike fetch, this sends the path and the Host header exactly as they are given. */
  async function open(path: string, asking: Asking = {}): Promise<IncomingMessage> {
    const [response] = await once(request({ host: '127.0.0.1', port, path, ...asking }).end(), 'response');
    return response;
  }

  async function ask(path: string, asking?: Asking) {
    const response = await open(path, asking);
    const body = await text(response);
    const isJson = body && response.headers['content-type']?.startsWith('application/json');
    return {
      status: response.statusCode,
      headers: response.headers,
      body,
      json: isJson ? JSON.parse(body) : undefined,
    };
  }

  /** The names of the events that `/api/events` sends, as they come. */
  async function listen(): Promise<string[]> {
    const events: string[] = [];
    createInterface(await open('/api/events'))
      .on('line', (line) => line.startsWith('event: ') && events.push(line.slice(7)))
      .on('error', () => {});
    await eventually(() => events.length > 0);
    return events;
  }

  return { ...server, url, origin, port, ask, listen, get: async (path: string) => (await ask(path)).json };
}

/** The arguments that serve a page and a script in place of the real dashboard. */
export function tinyBuild(box: Sandbox): string[] {
  box.write('build/index.html', '<!doctype html><title>The page</title>');
  box.write('build/assets/app-1a2b.js', `console.log('${'app '.repeat(500)}');`);
  return ['--build-dir', 'build'];
}
