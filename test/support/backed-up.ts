// A small team in a git repository, with one finished task and so with a snapshot.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { projectHome } from '../../src/store/known-projects.ts';
import { type Sandbox, type SandboxOptions, sandbox } from './sandbox.ts';

export const SECRET = 'sk-live-4f9a8b7c6d5e4f3a2b1c';

export function git(box: Sandbox, ...args: string[]): string {
  const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: box.dir, env: box.env, encoding: 'utf8', stdio: 'pipe' });
}

export async function backedUpTeam(options?: SandboxOptions) {
  const box = await sandbox(options);
  git(box, 'init', '--quiet');
  box.write('src/app.js', '');
  git(box, 'add', 'src');
  git(box, 'commit', '--quiet', '--message', 'Begin');
  await box.hire('writer');
  await box.hire('editor');
  box.write('.aweek/agents/writer/.env', `API_KEY=${SECRET}\n`);
  const done = await box.plan('writer');
  box.write(`.aweek/agents/writer/artifacts/${done}/note.md`, 'The note.\n');
  await box.tick();
  const folder = join(projectHome(box.env, JSON.parse(box.read('.aweek/project.json')).id), 'backups');
  return { box, done, folder };
}

/** A hash of each file that a restore should bring back. */
export function contentOf(box: Sandbox): Record<string, string> {
  const passing = /^(\.git|src)\/|\/(cache|heartbeat|outbox|\.staging)\/|project\.json$/;
  return Object.fromEntries(Object.entries(box.snapshot()).filter(([path]) => !passing.test(path)));
}

export const snapshotsOf = async (box: Sandbox) => (await box.aweek.backup.list()).snapshots;
export const latestId = async (box: Sandbox) => (await snapshotsOf(box)).find(({ kind }) => kind === 'snapshot').id;
export const restore = (box: Sandbox, input = {}) => box.aweek.backup.restore({ ...input, confirmed: true });
export const usedBy = async (box: Sandbox, agent: string) =>
  (await box.aweek.summary.team()).agents.find(({ slug }) => slug === agent).budget.used;
