import { expect, test } from 'vitest';
import { cycleThrough, stagesAfter, stagesBefore, stagesInOrder } from './pipeline.ts';

/** `b:a d:b,c` says that b follows a, and that d follows b and c. */
function links(text: string): { id: string; after?: string[] }[] {
  return text.split(' ').map((word) => {
    const [id = '', after] = word.split(':');
    return { id, after: after?.split(',') };
  });
}
const ids = (routines: readonly { id: string }[]): string => routines.map(({ id }) => id).join('');

test.each([
  ['c:b b:a a', 'bc'],
  ['d:b,c c:a b:a a', 'cbd'],
  ['b:gone', 'b'],
  ['a b:c c:b d:c e:a', 'e'],
])('the stages of %s are in the order %s', (team, order) => {
  expect(ids(stagesInOrder(links(team)))).toBe(order);
});

test.each([
  ['a', 'bcd', ''],
  ['b', 'd', 'a'],
  ['w', 'cd', ''],
  ['d', '', 'awbc'],
])('%s is followed by "%s" and follows "%s"', (id, later, earlier) => {
  const team = links('d:b,c b:a c:a,w a w x y:x');
  expect(ids(stagesAfter(id, team))).toBe(later);
  expect(ids(stagesBefore(team.find((each) => each.id === id) ?? { id }, team))).toBe(earlier);
});

test.each([
  ['a', ['a'], 'aa'],
  ['a', ['x', 'c'], 'acba'],
  ['c', ['a', 'b'], undefined],
  ['a', ['p'], undefined],
])('%s after %j makes the cycle %s', (id, after, cycle) => {
  expect(cycleThrough({ id, after }, links('a b:a c:b x p:q q:p'))?.join('')).toBe(cycle);
});
