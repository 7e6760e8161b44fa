import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, sandbox } from '../support/sandbox.ts';
import { serve } from './served.ts';

const FOLDER = '.aweek/agents/writer/artifacts';

async function serving(files: Record<string, string | Buffer>, env: Record<string, string> = {}) {
  const box = await sandbox();
  await box.hire('writer');
  for (const [path, content] of Object.entries(files)) box.write(`${FOLDER}/${path}`, content);
  const server = await serve(box, [], env);
  const get = (path: string, more = {}, init: RequestInit = {}) =>
    fetch(`${server.origin}/api/agents/writer/file?${new URLSearchParams({ path, ...more })}`, init);
  return { box, server, get };
}

const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());

test('every listed file comes byte for byte under its own name, and only a picture or a PDF may open by itself', async () => {
  const oddName = 'a "b";\r\nX-Evil: 100% 図+é\'s #1?.txt';
  const files = {
    'task-a/deep/noise.bin': randomBytes(3_000_001),
    'task-a/windows.csv': Buffer.from('\xef\xbb\xbfa;b\r\n1;2\r\n', 'latin1'),
    'task-a/latin.txt': Buffer.from('Caf\xe9', 'latin1'),
    'task-a/empty': Buffer.alloc(0),
    [`task-a/${oddName}`]: Buffer.from('Odd'),
    'page.html': Buffer.from('<script>alert(1)</script>'),
    'code.js': Buffer.from('alert(1)'),
    'logo.svg': Buffer.from('<svg onload="alert(1)"/>'),
    'paper.PDF': Buffer.from('%PDF-1.4'),
  };
  const { box, get } = await serving(files);
  const { deliverables } = await box.aweek.deliverables.list();
  expect(deliverables.map(({ path }) => path).sort()).toEqual(Object.keys(files).sort());
  for (const { path, name, size } of deliverables) {
    const response = await get(path);
    expect((await bytesOf(response)).equals(files[path]), path).toBe(true);
    expect(Object.fromEntries(response.headers), path).toMatchObject({
      'content-length': String(size),
      'content-security-policy': expect.stringMatching(/^sandbox; default-src 'none'/),
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    const disposition = response.headers.get('content-disposition') ?? '';
    const [, encoded = ''] =
      /^attachment; filename="[ !#-:<-~]+"; filename\*=UTF-8''([\w%.~!-]+)$/.exec(disposition) ?? [];
    expect(decodeURIComponent(encoded), disposition).toBe(name.replace('\r\n', '__'));
  }

  async function asInline(path: string) {
    const { headers } = await get(path, { inline: 'true' }, { method: 'HEAD' });
    return `${headers.get('content-disposition')?.split(';')[0]} ${headers.get('content-type')}`;
  }
  expect(await Promise.all(['paper.PDF', 'logo.svg', 'page.html', 'code.js'].map(asInline))).toEqual([
    'inline application/pdf',
    'attachment image/svg+xml',
    'attachment application/octet-stream',
    'attachment application/octet-stream',
  ]);
});

test('no link, FIFO or path out of the folder is served, and nothing without the token', async () => {
  const token = 'a-token-of-some-length';
  const { box, server, get } = await serving({ 'task-a/note.md': 'Note' }, { AWEEK_SERVE_TOKEN: token });
  const asOwner = { headers: { Authorization: `Bearer ${token}` } };
  box.write('private/diary.txt', 'Dear diary');
  box.write(`${FOLDER}-more/diary.txt`, 'Dear diary');
  symlinkSync(box.path('private/diary.txt'), box.path(`${FOLDER}/file-link`));
  symlinkSync(box.path('private'), box.path(`${FOLDER}/folder-link`));
  symlinkSync('task-a/note.md', box.path(`${FOLDER}/inner-link`));
  execFileSync('mkfifo', [box.path(`${FOLDER}/pipe`)]);

  expect((await get('task-a/note.md')).status).toBe(401);
  expect(await (await get('task-a/note.md', {}, asOwner)).text()).toBe('Note');
  const outside = ['../artifacts-more/diary.txt', 'task-a/../../../writer.json', box.path('private/diary.txt')];
  for (const path of [...outside, 'file-link', 'folder-link/diary.txt', 'inner-link', 'pipe', 'task-a', '.', 'a\0b'])
    expect(await (await get(path, {}, asOwner)).json(), path).toMatchObject({
      error: { code: 'EUNKNOWN_DELIVERABLE' },
    });
  const refusals = {
    'writer/file': 400,
    'writer/file?path=x&pth=y': 400,
    '..%2Fwriter/file?path=x': 400,
    'nobody/file?path=x': 404,
  };
  for (const [address, status] of Object.entries(refusals))
    expect((await server.ask(`/api/agents/${address}`, asOwner)).status, address).toBe(status);
});

test('a secret in a text is masked and the answer says so, while a binary file stays as it is', async () => {
  const key = 'agent-key-123456';
  const binary = Buffer.from(`\0${key}`);
  const texts = { 'utf8.csv': `\uFEFFCafé;${key}\r\n`, 'latin.txt': Buffer.from(`Caf\xe9 ${key}`, 'latin1') };
  const { get } = await serving({ ...texts, binary }, { SERVICE_TOKEN: key });
  const masked = { 'utf8.csv': '\uFEFFCafé;[secret]\r\n', 'latin.txt': 'Caf\uFFFD [secret]' };
  for (const [path, text] of Object.entries(masked)) {
    const response = await get(path);
    expect([await bytesOf(response), response.headers.get('aweek-masked')]).toEqual([Buffer.from(text), 'true']);
  }
  const response = await get('binary');
  expect([await bytesOf(response), response.headers.get('aweek-masked')]).toEqual([binary, null]);
});

/** The garbage collector would close a forgotten file in the end, and hide the leak. */
const KEEP_HANDLES = `const fs = require('node:fs/promises'), { open } = fs, kept = [];
fs.open = (...given) => (kept.push(open(...given)), kept.at(-1));`;

test.runIf(existsSync('/proc/self/fd'))(
  '8 GiB begin at once, and a download that is dropped leaves no file open',
  async () => {
    const { box, server, get } = await serving(
      { 'huge.bin': '', 'keep.cjs': KEEP_HANDLES },
      { NODE_OPTIONS: `--require ./${FOLDER}/keep.cjs` },
    );
    truncateSync(box.path(`${FOLDER}/huge.bin`), 2 ** 33);
    const own = `/proc/${server.child.pid}`;
    function isOpen(fd: string) {
      try {
        return readlinkSync(`${own}/fd/${fd}`).endsWith('huge.bin');
      } catch {
        return false;
      }
    }
    const opened = () => readdirSync(`${own}/fd`).filter(isOpen).length;

    expect((await get('huge.bin', {}, { method: 'HEAD' })).headers.get('content-length')).toBe(String(2 ** 33));
    const reader = (await get('huge.bin')).body?.getReader();
    for (let received = 0; received < 50e6; ) received += (await reader?.read())?.value.length;
    expect(opened()).toBe(1);
    const peakKilobytes = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`${own}/status`, 'utf8'))?.[1]);
    expect(peakKilobytes).toBeLessThan(500_000);
    await reader?.cancel();
    await eventually(() => opened() === 0);
  },
);
