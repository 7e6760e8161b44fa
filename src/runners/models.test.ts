import { expect, test } from 'vitest';
import { RUNNERS } from './descriptions.ts';

test.each([
  ['claude', 'Haiku', undefined, 'haiku'],
  ['claude', 'anthropic/claude-sonnet-4-5', undefined, 'claude-sonnet-4-5'],
  ['claude', 'openai/gpt-5', undefined, undefined],
  ['opencode', 'openai/gpt-5', undefined, 'openai/gpt-5'],
  ['opencode', 'haiku', 'anthropic/claude-opus-4-6', 'anthropic/claude-haiku-4-5'],
  ['opencode', 'opus', 'anthropic/claude-opus-4-6', 'anthropic/claude-opus-4-6'],
  ['opencode', 'haiku', 'ollama/qwen3', undefined],
  ['opencode', 'haiku', undefined, undefined],
  ['opencode', 'opencode/free', 'ollama/qwen3', undefined],
])("on %s, a file's %s beside the project's %s is %s", (runner, written, usual, model) => {
  expect(RUNNERS[runner].identities.modelFor(written, usual)).toBe(model);
});
