import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSlack } from '../data/queries.ts';
import { Banner } from '../ui/banner.tsx';
import { Sentence } from '../ui/sentence.tsx';

const STATES = {
  off: ['is off', 'plain'],
  connecting: ['is connecting', 'plain'],
  connected: ['is connected', 'good'],
  reconnecting: ['is reconnecting', 'warn'],
  refused: ['refuses a token', 'bad'],
  standby: ['is on standby', 'plain'],
} as const;

export function SlackState({ onlyTrouble }: { onlyTrouble?: boolean }): ReactNode {
  const bridge = useSlack().data;
  if (!bridge) return null;
  const [words, tone] = STATES[bridge.status];
  if (onlyTrouble && tone !== 'warn' && tone !== 'bad') return null;
  return (
    <Banner icon={MessageSquare} tone={tone} title={`Slack ${words}`} command={bridge.mend}>
      {[bridge.message, ...bridge.warnings].map((sentence) => (
        <p key={sentence}>
          <Sentence>{sentence}</Sentence>
        </p>
      ))}
    </Banner>
  );
}
