// The dashboard in Debian's Firefox, which Playwright drives through WebDriver BiDi in a scratch profile.
import { firefox } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { buildDemoTeam } from '../scripts/demo/team.ts';
import { browserEnv, DESKTOP, expectSound, moveTo, PHONE } from '../test/dashboard/browser.ts';
import { serve } from '../test/serve/served.ts';
import { sandbox } from '../test/support/sandbox.ts';

/** With no name to look up and no proxy to ask, it can reach only the address that it is given. */
const KEPT_AT_HOME = {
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

test('in Firefox the token is asked for, the pages show at both widths, a sheet closes and changes arrive', async () => {
  const box = await sandbox();
  await buildDemoTeam({ dir: box.dir, env: box.env });
  const [file] = (await box.aweek.deliverables.list({ agent: 'writer' })).deliverables;
  const { task, runs } = await box.aweek.tasks.show({ id: file.taskId });
  const token = 'a+token+of+some+length';
  const { origin } = await serve(box, [], { AWEEK_SERVE_TOKEN: token });

  const browser = await firefox.launch({
    channel: 'moz-firefox',
    executablePath: '/usr/bin/firefox-esr',
    // Firefox itself refuses any connection beyond this machine with this variable set.
    env: { ...browserEnv(box.home), MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' },
    firefoxUserPrefs: KEPT_AT_HOME,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));

  await page.goto(origin);
  await page.getByLabel('Token').fill(token);
  await page.getByText('Open the dashboard').click();
  await page.getByText('aweek answer').first().waitFor();

  const pages = {
    [`/calendar?week=${task.week}`]: /^Sun$/,
    '/activity': 'Show older',
    [`/agents/writer/runs/${runs[0].id}`]: 'What aweek told the agent',
    '/usage': '≈',
    '/search?query=newsletter': 'Best matches',
    '/settings': 'Slack is off',
    '/agents': 'aweek answer',
  };
  for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const [path, words] of Object.entries(pages)) {
      await moveTo(page, path);
      await page.getByText(words).first().waitFor();
      await expectSound(page, `firefox-${device}${path.replace(/\W+/g, '-')}`);
    }
  }

  await moveTo(page, '/agents/writer/deliverables');
  await page.getByRole('link', { name: file.name }).first().click();
  await page.getByRole('dialog').getByText(file.file).first().waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await moveTo(page, '/agents');
  await page.getByRole('region', { name: 'Agents' }).waitFor();
  await box.hire('latecomer');
  await page.getByText('The latecomer').waitFor();
  expect(errors).toEqual([]);
});
