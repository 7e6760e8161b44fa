// plan.md is free-form and never enforced. Its goals are read only to notice a write that would drop one.
import { oneLine } from '../text/text.ts';

export function starterStrategy(name: string): string {
  return `# ${name}\n\n## Long-term goals\n\n## Monthly plans\n\n## Strategies\n\n## Notes\n`;
}

/** plan.md without comments, and without headings that have nothing under them. Empty if nothing else is left. */
export function filledIn(strategy: string): string {
  const kept: string[] = [];
  // Read from the end: a heading stays if text follows it, directly or under a deeper heading.
  let depthWithText = 0;
  for (const line of strategy
    .replace(/<!--.*?-->/gs, '')
    .split(/\r?\n/)
    .reverse()) {
    const depth = /^ {0,3}(#{1,6})(\s|$)/.exec(line)?.[1]?.length;
    if (depth === undefined && /[^\s*+-]/.test(line)) depthWithText = Infinity;
    if (depth !== undefined && depth >= depthWithText) continue;
    if (depthWithText > 0) kept.push(line);
    depthWithText = depth ?? depthWithText;
  }
  return kept
    .reverse()
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** The lines under the "Long-term goals" heading, without list marks. */
export function goalsIn(strategy: string): string[] {
  const goals: string[] = [];
  let depth = 0;
  for (const line of strategy.replace(/<!--.*?-->/gs, '').split(/\r?\n/)) {
    const [, marks = '', heading = ''] = /^\s*(#{1,6})\s*(.*)/.exec(line) ?? [];
    if (/^\W*long[\s-]*term\s+goals/i.test(heading)) depth = marks.length;
    else if (marks && marks.length <= depth) depth = 0;
    else if (depth > 0) goals.push(oneLine(line.replace(/^\s*(#+|[-*+]|\d+[.)])\s+(\[.\]\s+)?/, '')));
  }
  return goals.filter(Boolean);
}

export function droppedGoals(before: string, after: string): string[] {
  const kept = goalsIn(after).join(' ').toLowerCase();
  return goalsIn(before).filter((goal) => !kept.includes(goal.toLowerCase()));
}
