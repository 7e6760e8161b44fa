import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useDeliverables } from '../data/queries.ts';
import { Days, ShowOlder } from '../ui/days.tsx';
import { Body, Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { FileRow } from './file-row.tsx';

const AT_A_TIME = 100;

export function DeliverablesPage(): ReactNode {
  return (
    <Page title="Deliverables">
      <Deliverables />
    </Page>
  );
}

export function Deliverables({ agent }: { agent?: string }): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME);
  return (
    <Loaded query={useDeliverables({ agent, limit: String(limit) })}>
      {({ deliverables, more }) =>
        deliverables.length === 0 ? (
          <Empty icon={FileText} title="No deliverables yet">
            Every task has a folder for what you should read. Its files appear here.
          </Empty>
        ) : (
          <Body narrow>
            <Days items={deliverables} at={({ modifiedAt }) => modifiedAt}>
              {(file) => <FileRow key={file.file} file={file} dated />}
            </Days>
            {more && <ShowOlder onClick={() => setLimit(limit + AT_A_TIME)} />}
          </Body>
        )
      }
    </Loaded>
  );
}
