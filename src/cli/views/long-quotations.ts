// A failure can quote a whole stack trace, which should be read once and should not bury what is around it.
import { partsOf, prose, quoted } from '../../core/text/quote.ts';

const LONG = 12;
const KEPT_AT_EACH_END = 4;

function mapLong(text: string, change: (quotation: string, lines: string[]) => string): string {
  const parts = partsOf(text).map(({ text: part, isQuotation }) => {
    if (!isQuotation) return part;
    const lines = part.split('\n');
    return lines.length > LONG ? change(part, lines) : quoted(part);
  });
  return parts.join('\n');
}

/** Leaves out each long quotation that is in `shown`, and adds the others to it. */
export function withoutRepeats(text: string | undefined, shown: Set<string>): string {
  return mapLong(text ?? '', (quotation) => {
    if (shown.has(quotation)) return 'The output is the same as above.';
    shown.add(quotation);
    return quoted(quotation);
  });
}

/** Keeps the two ends of each long quotation, and says where to read the rest. */
export function shortened(text: string, taskId: string | undefined): string {
  if (!taskId) return text;
  return mapLong(text, (_, lines) =>
    prose(
      quoted(lines.slice(0, KEPT_AT_EACH_END).join('\n')),
      `… \`aweek why ${taskId}\` has the ${lines.length - 2 * KEPT_AT_EACH_END} lines between.`,
      quoted(lines.slice(-KEPT_AT_EACH_END).join('\n')),
    ),
  );
}
