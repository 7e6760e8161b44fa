// The API's JSON holds a file's first MiB. A table or a page needs all of it.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { AweekError } from '../../core/errors.ts';
import type { ApiError, Deliverable } from '../api-types.ts';
import { type FileAt, fileUrl } from './addresses.ts';

export async function fetchFile(file: FileAt): Promise<Response> {
  const response = await fetch(fileUrl(file));
  if (response.ok) return response;
  const { code, message, hint } = ((await response.json()) as ApiError).error;
  throw new AweekError(code, message, hint);
}

export const fetchText = async (file: FileAt): Promise<string> => (await fetchFile(file)).text();

/** Loads once for each version of the file, and not at every change in the project. */
export function useLoadedOnce<Result>(file: Deliverable, load: () => Promise<Result>): UseQueryResult<Result> {
  return useQuery({
    queryKey: ['whole-file', file.file, file.modifiedAt, file.size],
    queryFn: load,
    staleTime: ({ state }) => (state.data === undefined ? 0 : 'static'),
    gcTime: 0,
    structuralSharing: false,
  });
}
