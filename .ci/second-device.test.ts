// A browser on another machine uses the dashboard over plain http. It needs root.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { ownProgram } from '../src/process/installation.ts';
import { launchChromium, PHONE } from '../test/dashboard/browser.ts';
import { chromiumPath } from '../test/dashboard/chromium.mjs';
import { eventually, sandbox } from '../test/support/sandbox.ts';
import { twoMachines } from './network.ts';

test('the printed link works from another machine: pages, live changes, copying, the feed and a new token', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const task = { title: 'Outline', prompt: 'Outline it.' };
  const [{ id, week }] = (await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'add', task }] })).tasks;
  const { server, visitor } = await twoMachines();
  // An address is listed only once its cable has come up.
  await eventually(() => server.run('ip', 'link', 'show', 'cable').includes('state UP'));

  async function serveOnEveryAddress() {
    const [nsenter, ...args] = [...server.enter, ...ownProgram('aweek'), 'serve', '--host', '0.0.0.0', '--no-open'];
    const child = spawn(nsenter, args, { cwd: box.dir, env: box.env, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child, 'exit')]);
    return { link: new URL(/http:\S+/.exec(line)?.[0] ?? ''), stop: () => child.kill() && once(child, 'exit') };
  }
  const { link, stop } = await serveOnEveryAddress();
  expect(link.hostname).toBe(server.address);
  const curl = (url: string) => visitor.run('curl', '--silent', '--max-time', '60', url);
  expect(JSON.parse(curl(`${link.origin}/api/agents`)).error.code).toBe('ENO_TOKEN');

  const executablePath = visitor.launcher(join(box.root, 'chromium'), chromiumPath);
  const browser = await launchChromium(box.home, { executablePath, address: server.address });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: PHONE });
  page.setDefaultTimeout(60_000);
  await page.goto(link.href);
  await page.getByText('The writer').waitFor();
  expect(page.url()).toBe(`${link.origin}/agents`);
  expect(await page.evaluate('[isSecureContext, typeof navigator.clipboard]')).toEqual([false, 'undefined']);
  await box.hire('editor');
  await page.getByText('The editor').waitFor();

  /** Presses a copy button, and pastes into the search field to see what it copied. */
  async function copiedBy(path: string, label: RegExp): Promise<string> {
    await page.goto(link.origin + path);
    // With no clipboard API, the copy is made before the click returns.
    await page.getByRole('button', { name: label }).last().click();
    await page.goto(`${link.origin}/search`);
    const field = page.locator('main input').first();
    await field.press('Control+V');
    return field.inputValue();
  }
  expect(await copiedBy(`/settings?task=${id}`, /^Copy aweek plan approve/)).toBe(
    `aweek plan approve writer --week ${week}`,
  );
  expect(curl(await copiedBy('/settings', /^Copy http/))).toContain('SUMMARY:writer: Outline (draft)');

  await page.goto(`${link.origin}/agents`);
  await page.getByText('The editor').waitFor();
  await stop();
  const restarted = await serveOnEveryAddress();
  await page.getByRole('heading', { name: 'This dashboard needs its token' }).waitFor();
  await page.getByLabel('Token').fill(restarted.link.searchParams.get('token') ?? '');
  await page.keyboard.press('Enter');
  await page.getByText('The editor').waitFor();
});
