import { expect, test } from 'vitest';
import { serve } from '../serve/served.ts';
import { sandbox } from '../support/sandbox.ts';
import { atBothWidths, expectSound, PATIENTLY, withBrowser } from './browser.ts';

const open = withBrowser();

test('a suspended server is noticed, and the page catches up once it goes on', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const server = await serve(box);
  const { page } = await open('about:blank');
  await page.clock.install();
  await page.goto(server.origin);
  const roster = page.getByRole('region', { name: 'Agents' });
  const away = page.getByText('The server is away');
  await roster.getByText('The writer').waitFor();

  await atBothWidths(page, 'resumed', async (device) => {
    server.child.kill('SIGSTOP');
    await box.hire(device);
    // An event that was on its way may start the count again.
    const isAwayLater = () => page.clock.fastForward(30_000).then(() => away.isVisible());
    await expect.poll(isAwayLater, PATIENTLY).toBe(true);
    expect(await page.getByText('Live', { exact: true }).count()).toBe(0);
    server.child.kill('SIGCONT');
    await roster.getByText(`The ${device}`).waitFor();
    await away.waitFor({ state: 'detached' });
  });
});

test('a browser with no token, or an old one, is asked for it and comes back to its place', async () => {
  const box = await sandbox();
  await box.hire('writer');
  let token = 'the+first/token+of+two=';
  let server = await serve(box, [], { AWEEK_SERVE_TOKEN: token });
  const place = `${server.origin}/activity?outcome=failed`;
  const { page } = await open(place);
  const asks = page.getByRole('heading', { name: 'This dashboard needs its token' });
  const inside = page.getByText('No run matches');
  async function enter(text: string) {
    await page.getByLabel('Token').fill(text);
    await page.getByRole('button', { name: 'Open the dashboard' }).click();
  }

  await asks.waitFor();
  await page.goto(`${place}&token=${token}`);
  await inside.waitFor();
  expect(page.url()).toBe(place);

  await atBothWidths(page, 'token-accepted', async (device) => {
    server.child.kill('SIGKILL');
    await server.done;
    token = `a+new&token+for+the+${device}`;
    server = await serve(box, ['--port', server.port], { AWEEK_SERVE_TOKEN: token });
    await asks.waitFor();
    await enter('not-the-token');
    await page.getByRole('alert').getByText("not this server's token").waitFor();
    await expectSound(page, `token-asked-${device}`);
    await enter(` ${token} `);
    await inside.waitFor();
    expect(page.url()).toBe(place);
  });
});
