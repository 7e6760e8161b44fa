import { repositoryWithCoder } from '../results/rig.ts';
import { bash, report, steps } from '../support/scripted-model.ts';

const PRICE = `// What a household pays.
export function price(people: number): string {
  return people > 1 ? '$7' : '$4';
}
`;

/** A project in which one change waits for a decision. `added` is a word of its diff that shows nowhere else. */
export async function withWaitingChange() {
  const box = await repositoryWithCoder({ files: { 'price.ts': PRICE } });
  const edit = bash("sed -i.old 's/people/members/' price.ts; rm price.ts.old");
  box.model.script = steps(edit, report('done', 'The parameter has a better name.'), 'Done.');
  const id = await box.plan('coder', { title: 'Rename a parameter', verify: { command: 'test -s price.ts' } });
  await box.tick();
  return { box, id, added: 'members' };
}
