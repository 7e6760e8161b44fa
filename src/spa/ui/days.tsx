import { type ReactNode, useContext } from 'react';
import { TimeZone, useNow } from '../time/clock.tsx';
import { formatDay, localTime } from '../time/local.ts';
import { Section } from './layout.tsx';

interface DaysProps<Item> {
  items: readonly Item[];
  at: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** A card of rows for each local day. */
export function Days<Item>({ items, at, children }: DaysProps<Item>): ReactNode {
  const timeZone = useContext(TimeZone);
  const today = localTime(useNow(), timeZone).date;
  const days = new Map<string, Item[]>();
  for (const item of items) {
    const { date } = localTime(at(item), timeZone);
    days.set(date, [...(days.get(date) ?? []), item]);
  }
  return [...days].map(([date, ofDay]) => (
    <Section key={date} title={formatDay(date, today)}>
      <ul className="card divide-y overflow-hidden">{ofDay.map(children)}</ul>
    </Section>
  ));
}

export function ShowOlder({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <button type="button" onClick={onClick} className="button self-center">
      Show older
    </button>
  );
}
