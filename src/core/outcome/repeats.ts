// Whether a conversation goes round in circles: the same calls with the same results, step after step.

export type Repetition = 'warn' | 'stop';

const LONGEST_CYCLE = 5;
/** How many steps may repeat earlier ones before the warning, and how many more before the stop. A longer cycle may go round twice before each. */
const BEFORE_WARNING = 4;
const AFTER_WARNING = 5;

export const REPEAT_WARNING =
  'aweek: You keep making the same calls and getting the same results. If you go on, the run will be stopped and the task will fail. Do something else, or say what keeps you from finishing. To wait for something, use one command that returns when it has changed.';

/** Follows one conversation. */
export class Repeats {
  #last: string[] = [];
  /** At index n, how many steps in a row have equalled the one n + 1 before. */
  #streaks: number[] = [];

  /** `step` stands for a step's calls and their results. */
  add(step: string): Repetition | undefined {
    this.#streaks = this.#last.map((earlier, index) => (earlier === step ? (this.#streaks[index] ?? 0) + 1 : 0));
    this.#last = [step, ...this.#last].slice(0, LONGEST_CYCLE);
    const excess = this.#streaks.map((streak, index) => streak - Math.max(BEFORE_WARNING, 2 * (index + 1)));
    if (excess.some((steps, index) => steps >= Math.max(AFTER_WARNING, 2 * (index + 1)))) return 'stop';
    return excess.some((steps) => steps >= 0) ? 'warn' : undefined;
  }
}
