import { HOME } from '../../core/schedule/machines.ts';

/** What the owner agrees to in giving an agent these machines. Nothing, if it stays at home. */
export function describeMachines(slug: string, machines: readonly string[] | null | undefined): string | undefined {
  const others = machines?.filter((name) => name !== HOME) ?? [];
  if (others.length === 0) return undefined;
  return `This sends the project's code and the tasks of ${slug} through the database to ${others.join(', ')}, whose own logins pay for them.`;
}
