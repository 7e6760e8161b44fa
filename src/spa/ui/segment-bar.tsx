import type { ReactNode } from 'react';

interface Props<Part extends string> {
  /** Each part's colour class, from left to right. */
  fills: Record<Part, string>;
  counts: Record<NoInfer<Part>, number>;
  total: number;
}

/** The parts of a whole, side by side. The text beside it gives the figures. */
export function SegmentBar<Part extends string>({ fills, counts, total }: Props<Part>): ReactNode {
  const parts = (Object.keys(fills) as Part[]).filter((part) => counts[part] > 0);
  return (
    <div aria-hidden className="flex h-1.5 gap-px overflow-hidden rounded-full bg-selected">
      {parts.map((part) => (
        <span key={part} className={fills[part]} style={{ width: `${(counts[part] / total) * 100}%` }} />
      ))}
    </div>
  );
}
