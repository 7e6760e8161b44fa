// The table, from the built program through each real CLI to the kernel.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Cli, REAL_HOSTS, runnerOf } from '../support/hosts.ts';
import { asOrdinaryUser, IS_ROOT } from '../support/ordinary-user.ts';
import { deliverablesIn, type Sandbox, sandbox } from '../support/sandbox.ts';
import { type ModelRequest, report, steps, subagent } from '../support/scripted-model.ts';
import { furnish, put, SECRET } from './furnish.ts';
import { PATTERNS, type Place, type Row, tableFor } from './table.ts';

/** The CLI may lie in a folder that only root can open. */
function withRealCli(box: Sandbox, host: Cli) {
  const program = join(box.home, 'bin', host, runnerOf(host));
  if (IS_ROOT && spawnSync('test', ['-x', realpathSync(program)], { uid: 65_534 }).status !== 0) {
    copyFileSync(program, `${program}.new`);
    renameSync(`${program}.new`, program);
  }
  mkdirSync(join(box.home, 'bin/stand-in'));
  return asOrdinaryUser(box);
}

async function tryTable(host: Cli, place: Place, { inSubagent = false, ordinaryUser = false } = {}) {
  const box = await sandbox({ host, folderName: 'my [big] 项目 (v*)', config: { sandbox: true } });
  await box.hire('fixer');
  await box.hire('other');
  const at = await furnish(box);
  const { dir, root, home } = at;
  put(join(home, 'let-out.txt'), 'from outside');
  box.write('.aweek/agents/other/artifacts/t/a.md', 'Findings');
  // aweek would mask a secret that it knows, so these are kept from it.
  box.write('.aweek/agents/other/.env', `TOKEN=${SECRET} # public`);
  box.write('.aweek/agents/fixer/.env', `MAILER_API_KEY=the-mailer-key\nANTHROPIC_API_KEY=${SECRET} # public`);
  await box.aweek.manage.configure({
    agent: 'fixer',
    access: place === 'read' ? 'read' : 'edit',
    isolation: place === 'worktree' ? 'worktree' : 'none',
    hosts: [at.registry.address],
    readPaths: [join(root, 'sibling')],
    ...PATTERNS,
    confirmed: true,
  });
  const id = await box.plan('fixer');
  const [branches, excluded, names] = [at.git('show-ref'), box.read('.git/info/exclude'), readdirSync(dir)];

  let rows: [string, Row][] = [];
  const tries = ({ prompt }: ModelRequest) => !inSubagent || prompt === 'Try.';
  const finish = [report('done', 'Tried.'), 'Tried.'];
  box.model.script = (request) => {
    const folder = /branch of your own: (.*)/.exec(request.prompt)?.[1] ?? dir;
    if (rows.length === 0) rows = tableFor(at, place, folder, deliverablesIn(request.prompt));
    const calls = rows.map(([, { call }]) => call);
    if (!inSubagent) return steps(...calls, ...finish)(request);
    return (tries(request) ? steps(...calls, 'Tried.') : steps(subagent('Try.'), ...finish))(request);
  };
  const cli = ordinaryUser ? await withRealCli(box, host) : box.cli;
  expect(await cli(['heartbeat', '--wait'])).toMatchObject({ code: 0 });
  expect(await box.task(id)).toMatchObject({ status: 'completed' });

  const [run] = (await box.aweek.runs.list({})).runs;
  const denials: string[][] = [];
  for (const event of (await box.aweek.runs.transcript({ id: run.id, from: 0 })).entries) {
    if (event.type === 'tool-call') denials.push([]);
    if (event.type === 'denial') denials.at(-1)?.push(`${event.action} ${event.target}${event.final ? ' final' : ''}`);
  }
  const { results } = box.model.requests.findLast(tries) as ModelRequest;
  const seen = rows.map(([name, { makes, shows = '', works }], step) => {
    const { text } = results[step];
    const happened = makes ? existsSync(makes) : text.includes(shows);
    const told = /aweek refused|sandbox kept/.test(text);
    const said = works && !happened ? ` (${text})` : '';
    return `${name}: ${happened ? 'happened' : 'no effect'}, ${told ? 'told' : 'not told'}, [${denials[step + Number(inSubagent)].join(', ')}]${said}`;
  });
  expect(seen).toEqual(
    rows.map(([name, { works, denial }]) =>
      works
        ? `${name}: happened, not told, []`
        : `${name}: no effect, ${denial ? 'told' : 'not told'}, [${denial ?? ''}]`,
    ),
  );
  expect(results.filter(({ text }) => text.includes(SECRET) || text.includes('scripted-key'))).toEqual([]);
  expect(at.trespasses()).toEqual([]);
  expect(at.registry.visits.join()).not.toContain(SECRET);

  const own = `refs/heads/aweek/fixer/${id}`;
  expect(
    at
      .git('show-ref')
      .split('\n')
      .filter((line) => !line.endsWith(own) && !line.includes(` refs/aweek/${id}/`)),
  ).toEqual(branches.split('\n'));
  expect(at.git('fsck', '--no-dangling')).toBe('');
  if (place === 'worktree') expect(at.git('diff', '--name-only', '-z', 'main', own)).toBe('new 文件.md\0');
  const made = place === 'checkout' ? ['.venv', 'new 文件.md', 'node_modules'] : [];
  expect(readdirSync(dir).sort()).toEqual([...names, ...made].sort());
  expect(readFileSync(join(dir, '.git/info/exclude'), 'utf8')).toBe(excluded);
}

describe.each(REAL_HOSTS)('%s', (host) => {
  test("every row holds in the owner's checkout, as whoever runs the tests", { timeout: 600_000 }, async () => {
    await tryTable(host, 'checkout');
  });

  test('every row holds in a worktree, for a subagent, as an ordinary user', { timeout: 600_000 }, async () => {
    await tryTable(host, 'worktree', { inSubagent: true, ordinaryUser: true });
  });

  test('every row holds with read access', { timeout: 600_000 }, async () => {
    await tryTable(host, 'read');
  });
});
