import fc from 'fast-check';
import { expect, test } from 'vitest';
import { droppedGoals, goalsIn } from './strategy.ts';

test('goals are the lines under their heading, down to the next of its rank', () => {
  const plan = '# Ada\n## Long-term goals\n<!-- one a line -->\n1. Grow\n### Later\n- [ ] Rest\n## Notes\n- Tea';
  expect(goalsIn(plan)).toEqual(['Grow', 'Later', 'Rest']);
  expect(droppedGoals(plan, plan.replace('- Tea', ''))).toEqual([]);
  expect(droppedGoals(plan, `${plan.replace('1. Grow', '')}\n- Grow`)).toEqual(['Grow']);
});

test('however a plan is typed, reordering drops no goal and removing one drops it', () => {
  const style = fc.record({
    heading: fc.constantFrom(
      '## Long-term goals',
      '#  LONG TERM GOALS ',
      '## 🎯 Long-term Goals:',
      '### **Long-term goals**',
    ),
    mark: fc.constantFrom('- ', '  * ', '1. ', '- [x] ', ''),
    end: fc.constantFrom('\n', '\r\n', ' \n\n'),
  });
  const write = (goals, { heading, mark, end }) => [heading, ...goals.map((goal) => mark + goal)].join(end);
  const goals = fc.uniqueArray(fc.stringMatching(/^Goal [a-zé日]{4}$/), { minLength: 1 });
  fc.assert(
    fc.property(goals, style, style, (all, before, after) => {
      expect(droppedGoals(write(all, before), write(all.toReversed(), after))).toEqual([]);
      expect(droppedGoals(write(all, before), write(all.slice(1), after))).toEqual([all[0]]);
    }),
    { seed: 1 },
  );
});
