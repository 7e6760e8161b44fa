// A transcript of any size opens at its end. It grows forward as the run speaks, and backward on request.
import { type UseQueryResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { TranscriptEntry } from '../../core/outcome/run.ts';
import type { RunView } from '../api-types.ts';
import { api, resultOf } from './client.ts';

export type Line = TranscriptEntry & { key: string };

export interface Transcript {
  run: RunView;
  lines: Line[];
  /** How many of the first lines are loaded but not yet shown. One window can hold thousands. */
  hidden: number;
  /** Byte offsets of what is loaded, and the file's size. */
  start: number;
  end: number;
  size: number;
  /** Names the file if any part that is loaded was damaged. */
  issues: { file: string; message: string }[];
}

const LINES_AT_A_TIME = 150;

async function readWindow(agent: string, id: string, place: { from?: string; before?: string }): Promise<Transcript> {
  const {
    run,
    entries,
    start,
    end,
    size,
    issues = [],
  } = await resultOf(api.runs[':id'].$get({ param: { id: encodeURIComponent(id) }, query: { agent, ...place } }));
  const lines = entries.map((entry, index) => ({ ...entry, key: `${start}+${index}` }));
  return { run, lines, hidden: Math.max(0, lines.length - LINES_AT_A_TIME), start, end, size, issues };
}

/** Every window is of the same file, which is named once. */
const issuesOf = (one: Transcript, other: Transcript): Transcript['issues'] =>
  one.issues.length > 0 ? one.issues : other.issues;

export function useTranscript(agent: string, id: string): { query: UseQueryResult<Transcript>; showEarlier(): void } {
  const cache = useQueryClient();
  const queryKey = ['transcript', agent, id];
  const loaded = (): Transcript | undefined => cache.getQueryData(queryKey);

  async function readOn(): Promise<Transcript> {
    const from = loaded()?.end;
    if (from === undefined) return readWindow(agent, id, {});
    const next = await readWindow(agent, id, { from: String(from) });
    const known = loaded();
    const farBehind = next.lines.length > 0 && next.end < next.size;
    if (!known || farBehind || next.size < from) return readWindow(agent, id, {});
    const lines = [...known.lines, ...next.lines];
    return { ...next, start: known.start, hidden: known.hidden, lines, issues: issuesOf(known, next) };
  }

  const earlier = useMutation({
    networkMode: 'always',
    async mutationFn() {
      const { hidden = 0, start = 0 } = loaded() ?? {};
      const before = hidden > 0 ? undefined : await readWindow(agent, id, { before: String(start) });
      cache.setQueryData<Transcript>(queryKey, (known) => {
        if (known?.start !== start) return known;
        if (!before) return { ...known, hidden: Math.max(0, hidden - LINES_AT_A_TIME) };
        const lines = [...before.lines, ...known.lines];
        return { ...known, start: before.start, hidden: before.hidden, lines, issues: issuesOf(known, before) };
      });
    },
  });

  const query = useQuery({ queryKey, queryFn: readOn, structuralSharing: false, gcTime: 0 });
  return { query, showEarlier: () => earlier.mutate() };
}
