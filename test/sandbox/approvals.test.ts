// The owner's side of what the sandbox blocks.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DONE, mailer } from '../approvals/rig.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, readFile, report } from '../support/scripted-model.ts';

async function listening() {
  const visits: string[] = [];
  const server = createServer(({ url }, response) => response.end(String(visits.push(url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { visits, address: `127.0.0.1:${server.address().port}` };
}

describe.each(REAL_HOSTS)('%s', (host) => {
  test('a parked command stays inside; blocked there, it can leave once, or have its host opened', async () => {
    const box = await sandbox({ host });
    const { visits, address } = await listening();
    const { turn, allow } = await mailer(box, { sandbox: true, ask: ['curl *'] });
    const id = await box.plan('mailer');
    const visit = bash(`curl -sf http://${address}/a`);
    const giveUp = report('failed', 'No network.');
    await turn(visit);
    await allow(id);
    await turn(visit, giveUp);
    expect(visits).toEqual([]);
    const mend = `aweek agent mailer --host ${address} && aweek retry ${id}`;
    const [item] = (await box.aweek.inbox.list()).items;
    expect(item).toMatchObject({ mend, approval: { text: expect.stringContaining('outside the sandbox') } });
    expect((await box.notifications())[0]).toMatchObject({ mend, body: expect.stringContaining(`reach ${address}`) });

    await allow(id);
    await turn(visit, visit);
    expect([visits, (await box.task(id)).cause]).toEqual([['/a'], 'approval']);
    await allow(id, { always: true });
    await turn(visit, giveUp);
    expect(visits).toEqual(['/a']);
    await allow(id, { always: true });
    await turn(visit, visit, DONE);
    expect(visits).toHaveLength(3);
    const agent = JSON.parse(box.read('.aweek/agents/mailer.json'));
    expect([agent.hosts, agent.allow]).toEqual([[address], undefined]);
  });
});

test('the offered command opens a blocked path, and a host that only the check needs', async () => {
  const box = await sandbox({ host: 'claude' });
  const { visits, address } = await listening();
  const { turn } = await mailer(box, { sandbox: true });
  const notes = join(box.home, 'sibling/notes.md');
  mkdirSync(join(notes, '..'));
  writeFileSync(notes, 'Next door');
  const id = await box.plan('mailer', { verify: { command: `curl -sf http://${address}/check` } });
  async function followMend(grant: string) {
    const { mend } = (await box.aweek.tasks.show({ id })).why;
    expect(mend).toBe(`aweek agent mailer ${grant} && aweek retry ${id}`);
    for (const command of mend.split(' && ')) await box.cli([...command.split(' ').slice(1), '--yes']);
  }

  await turn(bash(`cat ${notes}`), report('blocked', 'It is hidden.'));
  await followMend(`--read-path ${notes}`);
  await turn(readFile(notes), DONE);
  expect(box.model.requests.find(({ results }) => results[0]?.text.includes('Next door'))).toBeDefined();
  while ((await box.task(id)).status !== 'failed') await turn(DONE);
  await followMend(`--host ${address}`);
  await turn(DONE);
  expect([visits, (await box.task(id)).verified]).toEqual([['/check'], true]);
});
