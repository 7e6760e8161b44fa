import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'react-router';
import { RUN_FILTERS, type RunFilter } from '../../core/outcome/run-filters.ts';
import { isDate } from '../../core/time/instant.ts';
import { useTeam } from '../data/queries.ts';
import { LOOKS } from '../ui/status.tsx';

export interface Filters {
  outcome?: RunFilter;
  agent?: string;
  day?: string;
}

const LABELS: Partial<Record<RunFilter, string>> = { blocked: 'Blocked' };
const labelOf = (outcome: RunFilter): string =>
  LABELS[outcome] ?? LOOKS[outcome === 'running' ? 'in-progress' : outcome].label;

/** The filters in the address. One that makes no sense is left out, as the bar then shows. */
export function filtersIn(params: URLSearchParams): Filters {
  const day = params.get('day') ?? '';
  return {
    outcome: RUN_FILTERS.find((each) => each === params.get('outcome')),
    agent: params.get('agent') || undefined,
    day: isDate(day) ? day : undefined,
  };
}

/** A change of filter starts again from the newest run. */
export function FilterBar({ withAgent }: { withAgent: boolean }): ReactNode {
  const [params, setParams] = useSearchParams();
  const filters = filtersIn(params);
  const slugs = useTeam().data?.agents.map(({ slug }) => slug) ?? [];
  const choose = (name: keyof Filters, value: string): void =>
    setParams(Object.entries({ ...filters, [name]: value }).filter((pair): pair is [string, string] => !!pair[1]));
  return (
    <fieldset
      aria-label="Filters"
      className="flex min-w-0 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2 md:px-6"
    >
      <Choice
        label="Outcome"
        any="Any outcome"
        options={RUN_FILTERS.map((outcome) => [outcome, labelOf(outcome)])}
        value={filters.outcome}
        onChoose={(outcome) => choose('outcome', outcome)}
      />
      {withAgent && (
        <Choice
          label="Agent"
          any="All agents"
          options={[...new Set([...slugs, filters.agent ?? []].flat())].map((slug) => [slug, slug])}
          value={filters.agent}
          onChoose={(agent) => choose('agent', agent)}
        />
      )}
      <DayField day={filters.day ?? ''} onChoose={(day) => choose('day', day)} />
      {Object.values(filters).some(Boolean) && (
        <button type="button" onClick={() => setParams({})} className="link h-8 px-1">
          Clear filters
        </button>
      )}
    </fieldset>
  );
}

interface ChoiceProps {
  label: string;
  any: string;
  options: [value: string, label: string][];
  value: string | undefined;
  onChoose(value: string): void;
}

function Choice({ label, any, options, value = '', onChoose }: ChoiceProps): ReactNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ target }) => onChoose(target.value)}
      className="field max-w-44"
    >
      <option value="">{any}</option>
      {options.map(([each, name]) => (
        <option key={each} value={each}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** It keeps what is half typed, such as the year 0020 on the way to 2026, out of the address. */
function DayField({ day, onChoose }: { day: string; onChoose(day: string): void }): ReactNode {
  const [typed, setTyped] = useState({ text: day, over: day });
  if (typed.over !== day) setTyped({ text: day, over: day });
  return (
    <label className="field flex items-center gap-2">
      <span className="text-faint">Day</span>
      <input
        type="date"
        max="9999-12-31"
        value={typed.text}
        onChange={({ target }) => {
          setTyped({ text: target.value, over: day });
          if (!target.value.startsWith('0') && !target.validity.badInput) onChoose(target.value);
        }}
      />
    </label>
  );
}
