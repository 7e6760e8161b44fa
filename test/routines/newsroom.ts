import { deliverablesIn, type Sandbox } from '../support/sandbox.ts';
import { aweekTool, type Script, steps, writeFile } from '../support/scripted-model.ts';

/** Work whose prompt is `Do Research.` writes Research.md and reports `Research 1`, then 2. One named in `failing` fails. */
export function newsroom() {
  const desk = { failing: new Set<string>(), done: [] as string[], prompts: new Map<string, string>() };
  const script: Script = (request) => {
    const name = /Do (\w+)\./.exec(request.prompts.join('\n'))?.[1] ?? '';
    if (desk.failing.has(name))
      return steps(aweekTool('report', { outcome: 'failed', summary: 'The source is down.' }), 'Failed.')(request);
    if (request.step === 0) desk.done.push(name);
    const summary = `${name} ${desk.done.filter((each) => each === name).length}`;
    desk.prompts.set(summary, request.prompt);
    const file = `${deliverablesIn(request.prompts.join('\n'))}/${name}.md`;
    return steps(writeFile(file, summary), aweekTool('report', { outcome: 'done', summary }), 'Done.')(request);
  };
  return { ...desk, script };
}

export async function addRoutine(
  { aweek }: Pick<Sandbox, 'aweek'>,
  agent: string,
  title: string,
  more: object,
): Promise<string> {
  return (await aweek.routines.add({ agent, title, prompt: `Do ${title}.`, ...more })).routine.id;
}
