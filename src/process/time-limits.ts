import { SECOND } from '../core/time/instant.ts';
import { awakeTimer } from './awake-timer.ts';

type Limit = 'timeout' | 'silence';

/** Passes a run's events on, and says when it has gone on, or been silent, for too long. The caller stops it. */
export async function* timeLimited<Event>(
  events: AsyncIterable<Event>,
  limitsSec: Record<Limit, number>,
  onPassed: (limit: Limit, seconds: number) => void,
  /** Whether the run is silent only because it is being kept waiting. */
  isHeld?: () => boolean,
): AsyncGenerator<Event> {
  const duration = awakeTimer(limitsSec.timeout * SECOND, () => onPassed('timeout', limitsSec.timeout));
  const silence = awakeTimer(limitsSec.silence * SECOND, () => onPassed('silence', limitsSec.silence), isHeld);
  try {
    for await (const event of events) {
      silence.reset();
      yield event;
    }
  } finally {
    duration.cancel();
    silence.cancel();
  }
}
