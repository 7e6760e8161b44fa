// The manual's links lead somewhere, and the README leads to every page.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));

const proseOf = (page: string) => readFileSync(join(ROOT, page), 'utf8').replace(/^```.*?^```/gms, '');

function linksIn(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    from: page,
    to: file ? join(dirname(page), file) : page,
    anchor,
  }));
}

function anchorsIn(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a file, and to a heading that it has', () => {
  const broken = ['README.md', ...PAGES]
    .flatMap(linksIn)
    .filter(({ to, anchor }) => !existsSync(join(ROOT, to)) || (anchor && !anchorsIn(to).includes(anchor)));
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksIn('README.md').map(({ to }) => to);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});
