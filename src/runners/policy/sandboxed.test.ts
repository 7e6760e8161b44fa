// What the judge says with the sandbox on, and of readPaths.
import { expect, test } from 'vitest';
import type { Bounds } from '../runner.ts';
import { type Attempt, createJudge } from './judge.ts';

const PLACE = { folder: '/nowhere/me/app', env: { HOME: '/nowhere/me' } };

function judged(attempt: Attempt, changes: Partial<Bounds> = {}): string {
  const allow = ['gh pr *', '=make a | tee log', 'github_*', 'npm publish --dry-run'];
  const bounds: Bounds = {
    access: 'edit',
    allow,
    deny: ['curl *'],
    projectDir: PLACE.folder,
    sandbox: { hosts: [] },
    ...changes,
  };
  const letOut: string[] = [];
  const confinement = {
    shell: '',
    letOut: (command: string) => void letOut.push(command),
  };
  const refused = createJudge({ ...PLACE, bounds, confinement }, [])('tool', [attempt]);
  expect(letOut.filter((command) => refused || command !== attempt.target)).toEqual([]);
  if (refused) return refused.denial.final ? 'refused for good' : 'refused';
  return letOut.length > 0 ? 'outside' : 'inside';
}

test.each([
  ['git status', 'inside'],
  ['npm test 2>&1 | tail', 'inside'],
  ['for f in $(ls); do rm -rf "$f"; done', 'inside'],
  ['gh pr list', 'outside'],
  ['cd web && gh pr list && gh pr view 1', 'outside'],
  ['make a | tee log', 'outside'],
  ['gh pr list && id', 'inside'],
  ['gh pr list | sh', 'inside'],
  ['gh pr view $(id)', 'inside'],
  ['PATH=. gh pr list', 'inside'],
  ['gh pr list > ~/.bashrc', 'inside'],
  ['gh pr list\nid', 'inside'],
  ['cd web && cd ..', 'inside'],
  ['github_/../x.sh', 'inside'],
  ['npm publish --dry-run', 'outside'],
  ['npm publish', 'refused'],
  ["sh -c 'git push --force'", 'refused'],
  ['ls | xargs curl', 'refused for good'],
  ['gh pr list; curl x', 'refused for good'],
])('%j is %s', (target, expected) => {
  expect(judged({ action: 'command', target })).toBe(expected);
});

test.each([undefined, { hosts: [] }])(
  'readPaths opens a folder to file tools, but no key, with the sandbox as %j',
  (sandbox) => {
    const changes = { sandbox, readPaths: ['/nowhere/me'] };
    const paths = ['../lib/a.ts', '~/.ssh/id_rsa', '../lib/.aweek/agents/a/.env', '/nowhere/else'];
    expect(paths.map((target) => judged({ action: 'read', target }, changes))).toEqual([
      'inside',
      'refused for good',
      'refused for good',
      sandbox ? 'refused' : 'refused for good',
    ]);
    expect(judged({ action: 'write', target: '../lib/a.ts' }, changes)).toBe('refused for good');
  },
);
