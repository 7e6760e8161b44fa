import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { NOW, showDashboard } from '../../../test/dashboard/rendered.tsx';

test('what is typed goes into the address, is marked in the results, and leads to the file', async () => {
  const match = { kind: 'deliverable', agent: 'writer', path: 'notes/menu.html', excerpt: 'Café and 東京' };
  const shown = showDashboard('/search', {
    search: ({ query }) => ({ matches: query === '(café 東京' ? [match] : [], issues: [] }),
    'agents/writer/deliverable': { name: 'menu.html', size: 9, modifiedAt: NOW, kind: 'text', text: '<b>Café</b>' },
  });
  await userEvent.type(await screen.findByRole('searchbox'), '(café 東京');
  expect((await screen.findAllByRole('mark')).map((mark) => mark.textContent)).toEqual(['Café', '東京']);
  expect(shown.address).toBe(`/search?${new URLSearchParams({ query: '(café 東京' })}`);
  await userEvent.click(screen.getByText('menu.html'));
  expect(await screen.findByText('<b>Café</b>')).toBeVisible();
});
