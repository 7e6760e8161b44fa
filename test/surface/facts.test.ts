import { expect, test } from 'vitest';
import { breaches } from './facts.ts';

const BASE = ['op', 'op takes input: object'];
const judge = (released: string, today: string) => {
  const [was, now] = [released, today].map((lines) => [...BASE, ...lines.split('; ').filter(Boolean)]);
  return breaches(was, now).map((breach) => breach.split(':')[0]);
};

test.each([
  ['Gone', 'route GET /api/runs', ''],
  ['Gone', 'op gives result.id?: string', ''],
  ['Changed', 'op takes input.id?: string', 'op takes input.id: string'],
  ['Changed', 'op takes input.level: "edit" | "read"', 'op takes input.level: "read"'],
  ['Changed', 'op takes input.level: string', 'op takes input.level: "read"'],
  ['Changed', 'op takes --all?: switch', 'op takes --all?: string'],
  ['Changed', 'op gives result.id: string', 'op gives result.id?: string'],
  ['Changed', 'op gives result.id: string', 'op gives result.id: null | string'],
  ['Changed', 'op gives result.status: "done" | "open"', 'op gives result.status: "closed" | "open"'],
  ['Newly required', '', 'op takes input.id: string'],
  ['Newly required', '', 'op takes argument1: string'],
  ['Newly required', 'op takes input.all[]: object', 'op takes input.all[]: object; op takes input.all[].id: string'],
])('%s: from [%s] to [%s]', (breach, released, today) => {
  expect(judge(released, today)).toEqual([breach]);
});

test.each([
  ['', 'new; new takes input: object; new takes input.id: string'],
  ['', 'op gives result.id: string'],
  ['', 'op takes input.more?: object; op takes input.more.id: string'],
  ['', 'op takes input(op=new): object; op takes input(op=new).id: string'],
  ['op takes input.id: string', 'op takes input.id?: null | string'],
  ['op takes input.id: string', 'op takes input.id: object | string; op takes input.id.name: string'],
  ['op takes input.level: "read"', 'op takes input.level: string'],
  ['op takes input.count: integer', 'op takes input.count: number'],
  ['op gives result.id?: null | string', 'op gives result.id: string'],
  ['op gives result.status: "open"', 'op gives result.status: "done" | "open"'],
])('an addition passes: from [%s] to [%s]', (released, today) => {
  expect(judge(released, today)).toEqual([]);
});
