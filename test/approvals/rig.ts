// An agent whose commands leave a line in a file each time that they run.
import { existsSync } from 'node:fs';
import type { Sandbox } from '../support/sandbox.ts';
import { bash, type Call, type Reply, report, type Script, steps } from '../support/scripted-model.ts';

export const ASK = ['sh send.sh *'];
export const send = (to: string): Call => bash(`sh send.sh ${to}`);
export const DONE = report('done', 'Sent.');

export async function mailer(box: Sandbox, settings: object = { ask: ASK }) {
  box.write('send.sh', 'echo "$*" >> sent\n');
  await box.hire('mailer');
  await box.aweek.manage.configure({ agent: 'mailer', confirmed: true, ...settings });
  return {
    sent: () => (existsSync(box.path('sent')) ? box.read('sent').trim().split('\n') : []),
    /** One tick, in which the model takes these steps and then ends its turn. */
    async turn(...replies: (Reply | Call | Script)[]) {
      box.model.script = steps(...replies, 'Ended.');
      await box.tick();
    },
    allow: (id: string, more = {}) => box.aweek.tasks.allow({ id, confirmed: true, ...more }),
    /** The arguments of the calls that wait. */
    waiting: async (id: string) => (await box.aweek.tasks.show({ id })).approval?.calls.map(({ input }) => input),
  };
}
