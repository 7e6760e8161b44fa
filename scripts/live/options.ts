import { Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { choice, choiceList } from '../../src/cli/define.ts';
import { parseSeconds, parseTokens } from '../../src/cli/typed.ts';
import { describeError } from '../../src/core/errors.ts';
import { RUNNER_NAMES } from '../../src/core/fields.ts';
import { DEFAULT_CAP } from './cap.ts';
import { SLACK_CHECKS } from './slack.ts';
import { TASKS } from './tasks.ts';

const PRESS_WITHIN_SEC = 120;

const typed = (parse: (text: string) => number) => (text: string) => {
  try {
    return parse(text);
  } catch (error) {
    const { message, hint } = describeError(error);
    throw new InvalidArgumentError(`${message} ${hint}`);
  }
};

export function readOptions() {
  const names = ['model', 'slack', ...[...TASKS, ...SLACK_CHECKS].map(({ name }) => name)];
  return new Command('npm run test:live --')
    .description('Try aweek with your own logged-in CLI, and with Slack if its tokens are set. It spends real tokens.')
    .addOption(choice('--runner <name>', 'unset, the CLI on PATH, OpenCode first', RUNNER_NAMES))
    .option('--model <name>', "as the runner names it; unset, the CLI's own choice")
    .option('--cap <tokens>', 'the most to spend, such as 500k', typed(parseTokens), DEFAULT_CAP)
    .addOption(choiceList('--only <checks>', 'these checks; model and slack stand for all of theirs', names))
    .option('--press-within <time>', 'how long to wait for the Slack button', typed(parseSeconds), PRESS_WITHIN_SEC)
    .option('--keep', 'keep the scratch project, with its transcripts')
    .option('-y, --yes', 'start without asking')
    .parse()
    .opts();
}
