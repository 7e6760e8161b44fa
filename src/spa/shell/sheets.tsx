import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { FileSheet } from '../deliverables/file-sheet.tsx';
import { TaskSheet } from '../task/task-sheet.tsx';
import { Sheet } from '../ui/sheet.tsx';

/** One dialog stays open as the owner moves between tasks and files, so focus returns to where it began. */
export default function Sheets({ onClose }: { onClose: () => void }): ReactNode {
  const [params] = useSearchParams();
  const [task, file, agent] = ['task', 'file', 'of'].map((name) => params.get(name) ?? undefined);
  return (
    <Sheet onClose={onClose}>
      {task ? (
        <TaskSheet key={task} id={task} agent={agent} />
      ) : (
        <FileSheet key={file} path={file ?? ''} agent={agent ?? ''} />
      )}
    </Sheet>
  );
}
