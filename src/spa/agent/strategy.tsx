import { Target } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrategy } from '../data/queries.ts';
import { Body } from '../ui/layout.tsx';
import { Document } from '../ui/markdown.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

export function Strategy({ agent }: { agent: string }): ReactNode {
  return (
    <Loaded query={useStrategy(agent)}>
      {({ text, path }) =>
        text.trim() ? (
          <Body narrow>
            <Document path={path}>{text}</Document>
          </Body>
        ) : (
          <Empty icon={Target} title="No strategy yet">
            Write its goals in {path}. Every run reads them.
          </Empty>
        )
      }
    </Loaded>
  );
}
