import { type ReactNode, useRef, useState } from 'react';
import { useFocusOnMore } from './focus-on-more.ts';

/** A card of rows. Past `room` of them, the rest fold into a button. */
export function FoldedList({ room, children }: { room: number; children: ReactNode[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const list = useRef<HTMLUListElement>(null);
  const focusFrom = useFocusOnMore(() => list.current?.children, open);
  const toggle = () => {
    if (!open) focusFrom(room);
    setOpen(!open);
  };
  return (
    <ul ref={list} className="card divide-y overflow-hidden">
      {open ? children : children.slice(0, room)}
      {children.length > room && (
        <li>
          <button
            type="button"
            aria-expanded={open}
            onClick={toggle}
            className="row w-full py-2 font-medium text-faint text-xs"
          >
            {open ? 'Show fewer' : `Show ${children.length - room} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
