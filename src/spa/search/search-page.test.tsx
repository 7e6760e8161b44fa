import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { NOW, showDashboard } from '../../../test/dashboard/rendered.tsx';

test('what is typed goes into the address, is marked in the results, and leads to the file', async () => {
  const match = {
    kind: 'deliverable',
    agent: 'writer',
    path: 'notes/menu.html',
    position: 0,
    excerpt: 'Café and 東京',
  };
  const shown = showDashboard('/search', {
    search: ({ query }) => ({ matches: query === '(café 東京' ? [match] : [], total: 1, issues: [] }),
    'agents/writer/deliverable': {
      name: 'menu.html',
      file: match.path,
      size: 9,
      modifiedAt: NOW,
      kind: 'text',
      text: '<b>Café</b>',
    },
  });
  Element.prototype.scrollIntoView ??= () => {};
  await userEvent.type(await screen.findByRole('searchbox'), '(café 東京');
  expect((await screen.findAllByRole('mark')).map((mark) => mark.textContent)).toEqual(['Café', '東京']);
  expect(shown.address).toBe(`/search?${new URLSearchParams({ query: '(café 東京' })}`);
  await userEvent.click(screen.getByText('menu.html'));
  const found = await within(await screen.findByRole('dialog')).findByRole('mark');
  expect(found.parentElement).toHaveTextContent('<b>Café</b>');
});
