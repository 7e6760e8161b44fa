import { useTeam } from './queries.ts';

/** A function that makes the paths in a text relative to the project. */
export function useShortPaths(): (text: string) => string {
  const project = useTeam().data?.projectDir;
  return (text) => (project ? text.replaceAll(`${project}/`, '') : text);
}
