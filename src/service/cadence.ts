/** Ticks fall on the clock, since launchd and systemd make up after sleep only for calendar firings. */
export interface Cadence {
  unit: 'minute' | 'hour';
  /** Divides the hour or the day, because a step restarts at the top of each. */
  step: number;
}

const EVEN_CADENCES: readonly Cadence[] = [
  ...[1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30].map((step) => ({ unit: 'minute' as const, step })),
  ...[1, 2, 3, 4, 6, 8, 12, 24].map((step) => ({ unit: 'hour' as const, step })),
];

export function secondsOf({ unit, step }: Cadence): number {
  return step * (unit === 'hour' ? 3600 : 60);
}

/** The slowest even cadence that ticks at least this often, and once a minute at the fastest. */
export function cadenceFor(intervalSec: number): Cadence {
  return EVEN_CADENCES.findLast((cadence) => secondsOf(cadence) <= intervalSec) ?? { unit: 'minute', step: 1 };
}

/** A change of the clocks can skip one firing on the hour, or repeat an hour between two. */
export function longestGapSec(cadence: Cadence): number {
  return secondsOf(cadence) * (cadence.unit === 'hour' ? 2 : 1);
}

/** The minutes of the hour, or the hours of the day, at which it fires. */
export function marksOf({ unit, step }: Cadence): number[] {
  return Array.from({ length: (unit === 'hour' ? 24 : 60) / step }, (_, index) => index * step);
}
