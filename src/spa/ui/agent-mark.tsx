import clsx from 'clsx';
import { type CSSProperties, createContext, type ReactNode, useContext } from 'react';

const HUES = [265, 165, 55, 310, 215, 0, 110];
const hashOf = (slug: string): number => [...slug].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 7);

/** A hue follows from the slug, so it mostly outlives a hiring, and none is used twice while another is free. */
export function assignHues(slugs: readonly string[]): Map<string, number> {
  let free: number[] = [];
  return new Map(
    slugs.map((slug) => {
      if (free.length === 0) free = [...HUES];
      const wanted = HUES[hashOf(slug) % HUES.length] ?? 0;
      return [slug, free.splice(Math.max(0, free.indexOf(wanted)), 1)[0] ?? wanted];
    }),
  );
}

export const Hues = createContext(new Map<string, number>());

/** The style that gives a `hued` element an agent's colours. */
export function useHue(): (slug: string) => CSSProperties {
  const hues = useContext(Hues);
  return (slug) => ({ '--hue': hues.get(slug) ?? HUES[hashOf(slug) % HUES.length] }) as CSSProperties;
}

const SIZES = {
  small: 'size-4.5 rounded-[5px] text-[10px]',
  medium: 'size-8 rounded-lg',
  large: 'size-11 rounded-xl text-lg',
};

export function Avatar({ slug, size = 'small' }: { slug: string; size?: keyof typeof SIZES }): ReactNode {
  return (
    <span
      aria-hidden
      data-letter={slug[0]}
      style={useHue()(slug)}
      className={clsx(
        'hued inline-flex shrink-0 items-center justify-center bg-(--tint-strong) font-semibold text-(--deep) uppercase before:content-[attr(data-letter)]',
        SIZES[size],
      )}
    />
  );
}

export function AgentName({ slug }: { slug: string }): ReactNode {
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5">
      <Avatar slug={slug} />
      <span className="truncate">{slug}</span>
    </span>
  );
}
