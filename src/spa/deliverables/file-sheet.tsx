import type { ReactNode } from 'react';
import { formatSize } from '../../core/size.ts';
import { useDeliverable } from '../data/queries.ts';
import { TaskLink } from '../shell/sheet-links.tsx';
import { When } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Nothing } from '../ui/folded-list.tsx';
import { Facts } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { SheetBody } from '../ui/sheet.tsx';
import { Loaded } from '../ui/states.tsx';

/** Only markdown and raster images are rendered. HTML and SVG are shown as their source. */
export function FileSheet({ agent, path }: { agent: string; path: string }): ReactNode {
  const query = useDeliverable({ agent, path });
  return (
    <SheetBody title={path.split('/').at(-1) || 'File'} lead={<AgentName slug={agent} />}>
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
                Path: <code className="wrap-anywhere select-all font-mono text-xs">{file.file}</code>,
              }}
            />
            {file.kind === 'image' && (
              <img src={file.dataUrl} alt={file.name} className="self-start rounded-lg border" />
            )}
            {file.kind === 'binary' && (
              <Nothing>This kind of file cannot be shown here. Open it from its path.</Nothing>
            )}
            {file.kind === 'text' &&
              (/\.(md|markdown)$/i.test(file.name) ? (
                <Markdown>{file.text}</Markdown>
              ) : (
                <pre className="verbatim">{file.text}</pre>
              ))}
            {file.kind === 'text' && file.truncated && (
              <Nothing>This is the start of the file. Open its path for the rest.</Nothing>
            )}
          </>
        )}
      </Loaded>
    </SheetBody>
  );
}
