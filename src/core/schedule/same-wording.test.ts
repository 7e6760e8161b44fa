import { expect, test } from 'vitest';
import { sameWording } from './outage.ts';

test.each([
  ['Suspended (request id: 2026123004531Xk9qLm)', 'Suspended (request id: 2026123004532pW2zRt)', true],
  ['Suspended. Trace-ID=qGHJrsKL', 'Suspended. Trace-ID=MNpqabcd', true],
  ['Suspended [01JGX4T8ZQ7M2K9PWS5V]', 'Suspended [01JGX4TBNR3H6Y0DQT8X]', true],
  ['messages.3: the image is too large', 'messages.7: the image is too large', false],
  ['Suspended (request id: a1)', 'Bad image (request id: a1)', false],
])('%j and %j say the same: %s', (one, other, same) => expect(sameWording(one, other)).toBe(same));
