// What an agent is told of a conversation that it takes over.

export interface Conversation {
  goal: string;
  decisions?: string[];
  remaining: string[];
}

export interface WorkSoFar {
  branch?: string;
  head: string;
  /** git's count of the uncommitted work, empty if there is none. */
  stat: string;
}

const listed = (items: readonly string[]): string =>
  items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`).join('\n');

function whereItStands(work: WorkSoFar | undefined): string {
  if (!work) return 'It is in the project folder, where you work on it in place.';
  const place = work.branch ? `the owner's branch ${work.branch}` : `the owner's commit ${work.head.slice(0, 12)}`;
  if (!work.stat) return `Your worktree starts from ${place}. Nothing was uncommitted.`;
  return `Your worktree starts from ${place}, with their uncommitted work as one more commit. Read these files first, and build on them:\n${work.stat}`;
}

export function handoffPrompt({ goal, decisions = [], remaining }: Conversation, work: WorkSoFar | undefined): string {
  return [
    goal.trim(),
    'The owner began this in a conversation that you cannot see, and has handed it to you to finish.',
    decisions.length > 0 && `### Decided already\nKeep to these.\n${listed(decisions)}`,
    `### What is left\n${listed(remaining)}`,
    `### The work so far\n${whereItStands(work)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
