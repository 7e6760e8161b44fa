import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import { OPINIONS, RESOLVE } from '../../core/result/state.ts';
import { asName, prose, quoted } from '../../core/text/quote.ts';
import { literal, plural, shellQuote } from '../../core/text/text.ts';
import type { ResultView } from '../../skills/results/show.ts';
import { crossing } from '../crossing.ts';
import type { Session } from '../session.ts';
import { bold, cyan, dim, green, type Lines, type Paint, red, yellow } from '../terminal.ts';
import { fields, heading, issueLines, nextStep, paragraph, plain, quotation, section } from '../views/prose.ts';

const CHECK_LINES_SHOWN = 15;

interface Manner {
  onlyChanges?: boolean;
  withSteps?: boolean;
}

/** A diff is shown from the result itself, with its control characters spelt out: what is merged must not hide. */
export function showResult(cli: Session, result: ResultView, { onlyChanges, withSteps = true }: Manner = {}): void {
  cli.show(result, (shown) => [
    heading(shown.title, shown.id),
    dim(
      [shown.agent, stateOf(shown), shown.versions > 1 && `version ${shown.version} of ${shown.versions}`]
        .filter(Boolean)
        .join(' · '),
    ),
    '',
    onlyChanges
      ? changesLines(shown, result.sinceLast?.diff)
      : [factLines(shown), fileLines(shown), diffSection(result)],
    shown.change?.warnings.length ? ['', shown.change.warnings.map((warning) => paragraph(warning, '', yellow))] : [],
    issueLines(shown.issues),
    withSteps && stepLines(shown, onlyChanges),
  ]);
}

function stateOf({ state, status, ruling }: ResultView): string {
  const isByGit = !ruling || ruling.through === 'git';
  return {
    none: status,
    revising: 'being revised',
    'in-review': 'in review',
    ready: 'ready',
    accepted: isByGit ? 'merged with git' : 'accepted',
    discarded: isByGit ? 'its branch was deleted' : 'discarded',
  }[state];
}

function checkText({ check, proof }: ResultView): string | undefined {
  if (!check) return proof;
  const output = check.output.split('\n').slice(-CHECK_LINES_SHOWN).join('\n');
  const outcome = proof ?? (check.passed ? 'It passed.' : 'It failed.');
  return prose(outcome, check.command && `It ran \`${check.command}\`.`, check.passed && quoted(output));
}

function factLines(shown: ResultView): Lines {
  const { summary, reason, cost, change, opinion, ruling, revisions, version, state } = shown;
  const sentBack = revisions.slice(0, state === 'revising' ? undefined : version - 1);
  return fields({
    Summary: quoted(summary),
    Reason: reason,
    Check: checkText(shown),
    Reviewer:
      opinion &&
      prose(
        `${opinion.reviewer} ${OPINIONS[opinion.verdict]}`,
        opinion.verdict === 'unjudged' ? opinion.text : quoted(opinion.text),
      ),
    Cost:
      cost.runs > 0 &&
      `${cost.partial ? 'At least ' : ''}${formatTokens(cost.tokens)} tokens${cost.usd > 0 ? `, ${formatUsd(cost.usd)}` : ''}, in ${plural(cost.runs, 'run')}`,
    'Sent back': sentBack
      .map(({ text, reviewer }) => (reviewer ? prose(`By ${reviewer}:`, quoted(text)) : text))
      .join('\n'),
    Change: change && `${change.branch}\nat ${change.head.slice(0, 12)}, for ${change.base}: ${change.size}`,
    Worktree: [shown.keptAt, shown.leftOut].filter(Boolean).join('\n'),
    Conflicts: change?.conflicts?.map(asName).join('\n'),
    'Pull request': change?.pullRequest,
    Discarded: ruling?.note,
  });
}

function fileLines({ files, moreFiles }: ResultView): Lines {
  const blocks = files.map(({ path, name, size, text, truncated }) => [
    '',
    bold(asName(name)),
    name !== path && dim(path),
    text === undefined ? dim(`${plural(size, 'byte')}, not shown here`) : quotation(text),
    truncated && dim(`That is the start of its ${plural(size, 'byte')}.`),
  ]);
  return [blocks, moreFiles > 0 && ['', `And ${plural(moreFiles, 'more file')}.`]];
}

/** No line is wrapped or cut. Each begins with a mark of git's, so none can pass for aweek's own. */
function patchLines(diff: string): Lines {
  const paintOf = (line: string): Paint => {
    if (line.startsWith('diff ')) return bold;
    if (line.startsWith('@@')) return cyan;
    return line.startsWith('+') ? green : line.startsWith('-') ? red : plain;
  };
  return literal(diff.replaceAll('\r\n', '\n'))
    .trimEnd()
    .split('\n')
    .map((line) => paintOf(line)(line));
}

function diffSection({ id, change }: ResultView): Lines {
  if (!change?.diff) return [];
  const whole = `git diff ${change.fork.slice(0, 12)} ${change.head.slice(0, 12)}`;
  return [
    '',
    patchLines(change.diff),
    change.truncated && [
      '',
      'The middle of the diff is left out. For all of it:',
      crossing.laptop && nextStep(`aweek link --fetch ${id}`),
      nextStep(whole),
    ],
  ];
}

function changesLines({ sinceLast, revisions, version, summary }: ResultView, diff = ''): Lines {
  if (!sinceLast) return 'This is its first version.';
  return [
    fields({
      'Sent back': quoted(revisions[version - 2]?.text),
      Before: quoted(sinceLast.summary),
      Now: quoted(summary),
    }),
    '',
    diff ? patchLines(diff) : 'No file has changed.',
  ];
}

function stepLines(
  { id, state, status, change, version, versions, sinceLast, canBeAccepted }: ResultView,
  onlyChanges?: boolean,
): Lines {
  const steps = (): (string | false | undefined)[] => {
    if (version < versions) return [`aweek show ${id}`];
    if (change?.continuedBy) return [`aweek show ${change.continuedBy}`];
    if (state === 'discarded') return [`aweek discard ${id} --undo`];
    if (state === 'accepted') return [];
    if (status === 'failed' || (status === 'skipped' && change))
      return [canBeAccepted && `aweek accept ${id}`, `aweek retry ${id}`, `aweek discard ${id}`];
    if (status !== 'completed') return [`aweek why ${id}`];
    const words = change?.conflicts ? ` ${shellQuote(RESOLVE)}` : '';
    return [
      sinceLast && !onlyChanges && `aweek show ${id} --changes`,
      crossing.laptop && change && `aweek link --fetch ${id}`,
      `aweek accept ${id}`,
      `aweek revise ${id}${words}`,
      `aweek discard ${id}`,
    ];
  };
  return section(
    'Next',
    steps().flatMap((step) => (step ? [nextStep(step)] : [])),
  );
}
