import * as Dialog from '@radix-ui/react-dialog';
import clsx from 'clsx';
import { X, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Scroller } from '../ui/layout.tsx';

/** A drawing with no background of its own was made for white. */
const ON_WHITE = 'bg-[#fff]';

interface PictureProps {
  src: string;
  name: string;
  enlarges?: boolean;
  /** Shown in its place if it cannot be loaded. */
  children: ReactNode;
}

/** An `<img>` runs no script and fetches nothing, so an agent's SVG is safe in it. */
export function Picture({ src, name, enlarges = true, children }: PictureProps): ReactNode {
  const [failed, setFailed] = useState<string>();
  if (failed === src) return children;
  const image = (
    <img src={src} alt={name} onError={() => setFailed(src)} className={clsx('rounded-lg border', ON_WHITE)} />
  );
  if (!enlarges) return image;
  return (
    <Dialog.Root>
      <Dialog.Trigger aria-label={`Enlarge ${name}`} className="block w-full cursor-zoom-in rounded-lg">
        {image}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay />
        <Dialog.Content aria-describedby={undefined} className="fixed inset-0 z-60 flex flex-col bg-backdrop">
          <Enlarged src={src} name={name} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Enlarged({ src, name }: { src: string; name: string }): ReactNode {
  const [fits, setFits] = useState(true);
  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-2 border-b bg-card pr-2 pl-4">
        <Dialog.Title className="mr-auto truncate font-semibold">{name}</Dialog.Title>
        <button type="button" onClick={() => setFits(!fits)} className="button">
          {fits ? <ZoomIn size={14} /> : <ZoomOut size={14} />}
          {fits ? 'Actual size' : 'Fit the window'}
        </button>
        <Dialog.Close aria-label="Close the picture" className="icon-button">
          <X size={16} />
        </Dialog.Close>
      </div>
      <Scroller label="Picture" data-wide className="flex min-h-0 flex-1 p-3">
        <img src={src} alt={name} className={clsx('m-auto', ON_WHITE, fits ? 'max-h-full min-w-0' : 'max-w-none')} />
      </Scroller>
    </>
  );
}
