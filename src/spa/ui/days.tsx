import { type ReactNode, useContext, useRef } from 'react';
import { TimeZone, useToday } from '../time/clock.tsx';
import { formatDay, localTime } from '../time/local.ts';
import { useFocusOnMore } from './focus-on-more.ts';
import { Section } from './layout.tsx';

interface DaysProps<Item> {
  items: readonly Item[];
  at: (item: Item) => string;
  /** Given while there are older items. */
  onOlder?: () => void;
  children: (item: Item) => ReactNode;
}

/** A card of rows for each local day. */
export function Days<Item>({ items, at, onOlder, children }: DaysProps<Item>): ReactNode {
  const timeZone = useContext(TimeZone);
  const today = useToday();
  const days = new Map<string, Item[]>();
  for (const item of items) {
    const { date } = localTime(at(item), timeZone);
    days.set(date, [...(days.get(date) ?? []), item]);
  }
  const cards = useRef<HTMLDivElement>(null);
  const focusFrom = useFocusOnMore(() => cards.current?.querySelectorAll(':scope > section > ul > li'), items.length);
  const showOlder = (): void => {
    focusFrom(items.length);
    onOlder?.();
  };
  return (
    <div ref={cards} className="flex flex-col gap-6">
      {[...days].map(([date, ofDay]) => (
        <Section key={date} title={formatDay(date, today)}>
          <ul className="card divide-y overflow-hidden">{ofDay.map(children)}</ul>
        </Section>
      ))}
      {onOlder && (
        <button type="button" onClick={showOlder} className="button self-center">
          Show older
        </button>
      )}
    </div>
  );
}
