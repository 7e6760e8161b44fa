import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cluesIn, publicModelName, versionIn } from './doctor-redaction.ts';

test.each([
  [undefined, 'default'],
  ['sonnet', 'sonnet'],
  ['anthropic/claude-sonnet-4-5-20250929', 'claude-sonnet-4-5'],
  ['acme-gateway/gpt-5.1-mini-payroll', 'gpt-5.1-mini'],
  ['arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-opus-4', 'claude-opus-4'],
  ['local/acme-payroll-7b', 'other'],
])('the model %s is reported as %s', (model, shown) => {
  expect(publicModelName(model)).toBe(shown);
});

test.each([
  ['6.1.0-18-marias-laptop', '6.1.0'],
  ['Claude Code 2.1.358', '2.1.358'],
  ['OpenCode', undefined],
  ['built on 192.168.1.20', undefined],
])('the version in %s is %s', (text, version) => {
  expect(versionIn(text)).toBe(version);
});

test('nothing that stands around a clue comes along with it', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (folder, words) => {
      const message = `/home/${folder}/.aweek/agents/a/runs/1.json: cannot be read: EACCES: ${words}`;
      expect(cluesIn(message)).toEqual(['/runs/', 'cannot be read', 'EACCES']);
    }),
    { seed: 21 },
  );
});
