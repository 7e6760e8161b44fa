import { Download, FileCode, FileImage, FileSpreadsheet, FileText, type LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { formatSize } from '../../core/size.ts';
import { printable } from '../../core/text/text.ts';
import type { Deliverable } from '../api-types.ts';
import { FileLink } from '../shell/sheet-links.tsx';
import { Clock, When } from '../time/clock.tsx';
import { useHue } from '../ui/agent-mark.tsx';
import { fileUrl } from './addresses.ts';

const ICONS: [RegExp, LucideIcon][] = [
  [/\.(png|jpe?g|gif|webp|svg)$/i, FileImage],
  [/\.(csv|tsv|xlsx?)$/i, FileSpreadsheet],
  [/\.(json|html?|ya?ml|diff|patch|[jt]sx?|py|sh)$/i, FileCode],
];

/** Two files of one task may share a name, so the folders between are shown too. */
const pathInTask = ({ path, name, taskId }: Deliverable): string =>
  printable(taskId ? path.slice(path.indexOf('/') + 1) : name);

/** `brief` leaves out the agent and task, where the page has named them, and `dated` the day. */
export function FileRow({ file, brief, dated }: { file: Deliverable; brief?: boolean; dated?: boolean }): ReactNode {
  const Icon = ICONS.find(([pattern]) => pattern.test(file.name))?.[1] ?? FileText;
  const nameId = useId();
  return (
    <li className="row">
      <span
        style={useHue()(file.agent)}
        className="hued flex size-8 shrink-0 items-center justify-center rounded-lg bg-(--tint) text-(--deep)"
      >
        <Icon size={16} />
      </span>
      <div className="min-w-0 flex-1">
        <FileLink id={nameId} file={file} className="covers block truncate font-medium">
          {pathInTask(file)}
        </FileLink>
        <p className="truncate text-faint text-xs">
          {brief ? formatSize(file.size) : [file.agent, file.taskTitle].filter(Boolean).join(' · ')}
        </p>
      </div>
      <span className="text-faint text-xs">
        {dated ? <Clock at={file.modifiedAt} /> : <When at={file.modifiedAt} />}
      </span>
      <a
        href={fileUrl(file)}
        download
        aria-label="Download"
        aria-describedby={nameId}
        className="icon-button relative -mr-2"
      >
        <Download size={15} />
      </a>
    </li>
  );
}
