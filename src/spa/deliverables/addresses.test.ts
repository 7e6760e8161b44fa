import { expect, test } from 'vitest';
import { fileBeside } from './addresses.ts';

test.each([
  ['chart.png', 'task-a/docs/chart.png'],
  ['./my%20notes.md#top', 'task-a/docs/my notes.md'],
  ['100%.csv', 'task-a/docs/100%.csv'],
  ['../data/rows.csv?raw', 'task-a/data/rows.csv'],
  ['/home/owner/shop/.aweek/agents/writer/artifacts/task-a/chart.png', 'task-a/chart.png'],
  ['../../task-b/chart.png', undefined],
  ['%2e%2e/%2e%2e/%2e%2e/plan.md', undefined],
  ['.aweek/agents/writer/artifacts/task-a/../task-b/chart.png', undefined],
  ['..', undefined],
  ['/api/settings', undefined],
  ['//example.com/chart.png', undefined],
  ['https://example.com/.aweek/agents/writer/artifacts/task-a/chart.png', undefined],
  ['#top', undefined],
])('in task-a/docs/report.md, %s leads to %s', (link, path) => {
  expect(fileBeside({ agent: 'writer', path: 'task-a/docs/report.md' }, link)?.path).toBe(path);
});
