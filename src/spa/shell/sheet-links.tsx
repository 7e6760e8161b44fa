// A sheet is part of the address, so it can be linked to and the back button closes it.

import type { ComponentProps, ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { queryWith } from '../ui/query.ts';

type LinkProps = Omit<ComponentProps<typeof Link>, 'to'>;

export const hasSheet = (params: URLSearchParams): boolean => params.has('task') || params.has('file');

/** The page's query with this sheet in place of any other. */
export function withSheet(params: URLSearchParams, { task, file, of }: Record<string, string> = {}): string {
  return queryWith(params, { task, file, of });
}

export function TaskLink({ task, ...rest }: { task: { id: string; agent: string } } & LinkProps): ReactNode {
  const [params] = useSearchParams();
  return <Link to={withSheet(params, { task: task.id, of: task.agent })} {...rest} />;
}

export function FileLink({ file, ...rest }: { file: { path: string; agent: string } } & LinkProps): ReactNode {
  const [params] = useSearchParams();
  return <Link to={withSheet(params, { file: file.path, of: file.agent })} {...rest} />;
}
