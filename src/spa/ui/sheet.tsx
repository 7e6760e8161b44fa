import * as Dialog from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IssueScope } from './issues.tsx';
import { Scroller } from './layout.tsx';

export function Sheet({ onClose, children }: { onClose: () => void; children: ReactNode }): ReactNode {
  // A link opens it, not a Dialog.Trigger, so Radix does not know where focus belongs afterwards.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (event.target as HTMLElement).focus();
          }}
          onCloseAutoFocus={() => opener?.focus({ preventScroll: true })}
          className="fixed inset-x-0 top-10 bottom-0 z-50 flex flex-col overflow-hidden rounded-t-2xl border bg-card shadow-sheet outline-none md:inset-y-2 md:right-2 md:left-auto md:w-150 md:has-data-roomy:w-[min(72rem,calc(100vw-1rem))] md:rounded-xl md:motion-safe:animate-slide-in"
        >
          <Dialog.Close aria-label="Close" className="icon-button absolute top-2 right-2">
            <X size={16} />
          </Dialog.Close>
          <IssueScope className="order-last border-t">{children}</IssueScope>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** `lead` is the line above the title. */
export function SheetBody({
  title,
  lead,
  children,
}: {
  title: string;
  lead: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-3 border-b pr-12 pl-5 text-soft">{lead}</div>
      <Scroller label="Details" className="flex flex-1 flex-col gap-6 p-5 *:shrink-0">
        <Dialog.Title className="-mb-2 font-semibold text-lg leading-6 tracking-tight">{title}</Dialog.Title>
        {children}
      </Scroller>
    </>
  );
}
