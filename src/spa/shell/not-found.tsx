import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Page } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page">
        <Link to="/agents" className="link">
          Go to the team
        </Link>
      </Empty>
    </Page>
  );
}
