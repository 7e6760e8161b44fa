import { execFileSync } from 'node:child_process';
import type { Sandbox } from './sandbox.ts';

/** Makes the sandbox's project a git repository with one commit, and gives a way to run git there or elsewhere. */
export function makeRepository(box: Sandbox, files: Record<string, string> = { 'README.md': 'Hello\n' }) {
  const author = ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com'];
  const gitIn = (folder: string, ...args: string[]) =>
    execFileSync('git', [...author, ...args], { cwd: folder, env: box.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  gitIn(box.dir, 'init', '-q');
  gitIn(box.dir, 'add', ...Object.keys(files));
  gitIn(box.dir, 'commit', '-qm', 'Start');
  return gitIn;
}
