import clsx from 'clsx';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

/** Shows the start of what is tall, and the rest on request or once the focus moves into it. */
export function Clamp({ children }: { children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const [isTall, setTall] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = box.current;
    if (!view?.firstElementChild || open) return;
    const observer = new ResizeObserver(() => setTall(view.scrollHeight > view.clientHeight));
    observer.observe(view.firstElementChild);
    return () => observer.disconnect();
  }, [open]);
  return (
    <>
      <div
        ref={box}
        onFocusCapture={() => setOpen(true)}
        className={clsx(!open && 'max-h-25 overflow-hidden', !open && isTall && 'mask-b-from-60%')}
      >
        <div className="flex flex-col gap-1">{children}</div>
      </div>
      {isTall && (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="link relative w-fit text-xs"
        >
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  );
}
