import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { TranscriptEntry } from '../../core/outcome/run.ts';
import { describeDenial } from '../../core/task/grants.ts';
import { asName, BAR, prose, quoted, quotedAfterFirstLine } from '../../core/text/quote.ts';
import { gistOf } from '../../core/text/tool-call.ts';
import { toMs } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import type { RunView } from '../../skills/runs/view.ts';
import { fit, tableWithIds } from '../layout.ts';
import { columns, cyan, dim, type Lines, red, safe, yellow } from '../terminal.ts';
import { withoutRepeats } from './long-quotations.ts';
import { fields, nearTime, paragraph, quotation } from './prose.ts';
import { statusOf } from './status.ts';

/** How the CLIs prefix aweek's tools. */
const OWN_TOOL = /^(mcp__aweek__|aweek_)/;

export function outcomeOf({ outcome, check, unconfirmed }: RunView): string {
  if (outcome === 'interrupted') return yellow('~ stopped');
  return statusOf({
    status: outcome ?? 'in-progress',
    draft: false,
    unconfirmed,
    verified: outcome === 'completed' && check?.passed,
  });
}

const tokensOf = (run: RunView): string => `${run.estimated ? '~' : ''}${formatTokens(run.tokens)}`;
const lengthOf = ({ startedAt, endedAt }: RunView): string =>
  formatDuration(Math.max(0, (endedAt ? toMs(endedAt) : Date.now()) - toMs(startedAt)));

export function costOf(run: RunView): string {
  return `${lengthOf(run)}, ${tokensOf(run)} tokens, ${formatUsd(run.costUsd)}`;
}

/** Runs of any tasks, each with its task's id. */
export function runTable(runs: readonly RunView[], timeZone: string): Lines {
  const rows = runs.map((run) => [
    nearTime(run.startedAt, timeZone),
    outcomeOf(run),
    `${run.agent}: ${run.title}`,
    tokensOf(run),
    run.taskId,
  ]);
  return tableWithIds(['Started', 'Outcome', 'Task', 'Tokens', 'Id'], rows, { keep: [0, 1], right: [3] });
}

/** The runs of one task, each with its own id. */
export function attemptTable(runs: readonly RunView[], timeZone: string): Lines {
  const rows = runs.map((run) => [nearTime(run.startedAt, timeZone), outcomeOf(run), costOf(run), run.id]);
  return tableWithIds([], rows, { keep: [0, 1] });
}

/** What a run left behind. */
export function runResult({ summary, files, check, worktree, fallback, machine }: RunView): Lines {
  return fields({
    Summary: quoted(summary),
    Files: files?.map(asName).join('\n'),
    Check: check && (check.passed ? 'passed' : prose('failed', quoted(check.output))),
    Branch: worktree && `${worktree.branch}\n${worktree.diffStat}`,
    Machine: machine,
    Fallback: fallback?.billing,
    Worktree: worktree?.keptAt,
  });
}

/** Unless `full`, a tool call takes one line, and only a failed one shows its output. `shown` is for `withoutRepeats`. */
export function entryLines(entry: TranscriptEntry, full: boolean, shown = new Set<string>()): Lines {
  const indent = entry.subagent ? '    ' : '';
  const brief = (text: string): string => indent + fit(text, columns() - indent.length);
  switch (entry.type) {
    case 'prompt':
      return full ? [paragraph(entry.text, `${indent}> `, dim), ''] : [];
    case 'text':
      return quotation(entry.text, indent);
    case 'note':
      return paragraph(withoutRepeats(quotedAfterFirstLine(entry.text), shown), indent, yellow);
    case 'denial':
      return paragraph(
        `${entry.parked ? 'Needs your approval' : 'Refused'}: ${describeDenial(entry)}`,
        `${indent}  `,
        yellow,
      );
    case 'tool-call':
      return full
        ? paragraph(`● ${entry.tool} ${safe(JSON.stringify(entry.input, null, 2) ?? '')}`, indent, cyan)
        : cyan(
            brief(
              `● ${entry.tool.replace(OWN_TOOL, 'aweek ')} ${gistOf(entry.input).replace(`${process.cwd()}/`, '')}`.trimEnd(),
            ),
          );
    case 'tool-result':
      if (full) return quotation(entry.output, `${indent}  `, entry.isError ? red : dim);
      return entry.isError ? red(brief(`  ${BAR} ${entry.output}`)) : [];
  }
}
