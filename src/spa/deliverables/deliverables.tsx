import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useDeliverables } from '../data/queries.ts';
import { Days } from '../ui/days.tsx';
import { Body, Page } from '../ui/layout.tsx';
import { Pager, usePage } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { FileRow } from './file-row.tsx';

const A_PAGE = 100;

export function DeliverablesPage(): ReactNode {
  return (
    <Page title="Deliverables">
      <Deliverables />
    </Page>
  );
}

export function Deliverables({ agent }: { agent?: string }): ReactNode {
  const { page, before, after } = usePage();
  return (
    <Loaded query={useDeliverables({ agent, limit: String(A_PAGE), offset: String((page - 1) * A_PAGE) })}>
      {({ deliverables, more, issues }) =>
        deliverables.length > 0 ? (
          <Body narrow>
            <Days items={deliverables} at={({ modifiedAt }) => modifiedAt}>
              {(file) => <FileRow key={file.file} file={file} dated />}
            </Days>
            <Pager before={before} after={more ? after : undefined} />
          </Body>
        ) : page > 1 ? (
          <Empty icon={FileText} title="The list ends before this page">
            <Link to="?" className="link">
              Show the newest
            </Link>
          </Empty>
        ) : (
          <Empty icon={FileText} title={issues?.length ? 'No deliverables were found' : 'No deliverables yet'}>
            Every task has a folder for what you should read. Its files appear here.
          </Empty>
        )
      }
    </Loaded>
  );
}
