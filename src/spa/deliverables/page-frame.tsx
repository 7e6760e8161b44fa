import type { ReactNode } from 'react';
import type { Deliverable } from '../api-types.ts';
import { Loaded } from '../ui/states.tsx';
import { inertPage } from './inert-page.ts';
import { useLoadedOnce } from './whole-file.ts';

/** The empty sandbox gives the frame an origin of its own and no scripts. `children` stand in for a page that is refused. */
export default function PageFrame({ file, children }: { file: Deliverable; children: ReactNode }): ReactNode {
  return (
    <Loaded query={useLoadedOnce(file, () => inertPage(file))}>
      {(html) =>
        html === null ? (
          children
        ) : (
          <>
            <p className="text-faint text-xs">Scripts, links to other pages and content from the web are turned off.</p>
            <iframe
              title={file.name}
              sandbox=""
              srcDoc={html}
              className="scheme-light h-[66dvh] w-full rounded-lg border bg-[#fff]"
            />
          </>
        )
      }
    </Loaded>
  );
}
