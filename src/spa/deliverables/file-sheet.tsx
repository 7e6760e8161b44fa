import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { formatSize } from '../../core/size.ts';
import { literal, printable } from '../../core/text/text.ts';
import { useDeliverable } from '../data/queries.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Facts } from '../ui/layout.tsx';
import { SheetBody } from '../ui/sheet.tsx';
import { Loaded } from '../ui/states.tsx';
import { FileView, type Place } from './file-view.tsx';

/** The place in the file is the address's fragment, which any other link leaves behind. */
export function FileSheet({ agent, path }: { agent: string; path: string }): ReactNode {
  const query = useDeliverable({ agent, path });
  const { search, hash, state } = useLocation();
  const navigate = useNavigate();
  const place: Place = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const moveTo = (next: Place) =>
    navigate({ search, hash: String(new URLSearchParams(Object.entries(next))) }, { replace: true, state });
  return (
    <SheetBody title={printable(path.split('/').at(-1) || 'File')} lead={<AgentName slug={agent} />}>
      <Loaded query={query}>
        {(file) => (
          <>
            <Facts
              className="border-b pb-5"
              rows={{
                Task: file.taskId && (
                  <TaskLink task={{ id: file.taskId, agent }} className="link">
                    {file.taskTitle}
                  </TaskLink>
                ),
                Written: (
                  <>
                    <When at={file.modifiedAt} /> · {formatSize(file.size)}
                  </>
                ),
                Path: <code className="wrap-anywhere select-all font-mono text-xs">{literal(file.file)}</code>,
              }}
            />
            <FileView file={file} place={place} onPlace={moveTo} />
          </>
        )}
      </Loaded>
    </SheetBody>
  );
}
