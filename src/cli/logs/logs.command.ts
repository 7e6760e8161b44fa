import { Option } from '@commander-js/extra-typings';
import { examples, weekOption, withSession } from '../define.ts';
import { given, givenWeek } from '../given.ts';
import type { Program } from '../global-options.ts';

export function addLogsCommand(program: Program): void {
  program
    .command('logs')
    .description('List runs, or show what happened in one')
    .argument('[agent|task|run]', 'left out, the runs of the whole team')
    .option('-f, --follow', 'show runs as they go; Ctrl-C leaves them running')
    .option('--full', 'show prompts, and tool calls and their output whole')
    .addOption(weekOption().conflicts('follow'))
    .addOption(new Option('-n, --limit <count>', 'how many runs to list; unset, 20').conflicts('follow'))
    .addHelpText('after', examples('aweek logs writer', 'aweek logs task-1a2b3c4d5e6f --full', 'aweek logs -f'))
    .action(
      withSession(async (cli, typed, { follow, full, week, limit = '20' }) => {
        const { subjectOf } = await import('../subject.ts');
        const { followRuns, showTranscripts } = await import('./transcripts.ts');
        const subject = given(typed, (word) => subjectOf(cli, word));
        if (subject && subject.kind !== 'agent') return showTranscripts(cli, subject, { follow, full });
        if (follow) return followRuns(cli, subject?.name, full);

        const { parseRuns } = await import('../typed.ts');
        const { runList } = await import('./view.ts');
        const which = { agent: subject?.name, week: await givenWeek(cli, week), limit: parseRuns(limit) };
        cli.show(await cli.aweek.runs.list(which), (shown) => runList(shown, which.agent, which.week));
      }),
    );
}
