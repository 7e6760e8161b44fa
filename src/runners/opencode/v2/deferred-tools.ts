// OpenCode 2 keeps MCP tools out of a request only behind `execute`, which a `read` or `edit` agent must not have.
// This part of the plugin gives such an agent a search instead. A tool is sent once the conversation has named it, so
// nothing has to be stored for a resumed one.

/** A run's own request is about 4 kB smaller than the plain CLI's, so this much can be sent without a search. */
const SENT_IN_FULL_BYTES = 3000;
const MAX_FOUND = 5;

/** Needs the plugin's `run`, `matches` and `sizeOf`. */
export const DEFERRED_TOOLS_SOURCE = `
const FINDER = 'aweek_find_tools';
const deferredIn = new Map();

const finder = {
  name: FINDER,
  description: 'Searches more tools that you may use, and makes the best matches callable.',
  input: { type: 'object', properties: { query: { type: 'string', description: 'A name, or a few words' } }, required: ['query'] },
  options: { codemode: false },
  async execute({ query }, { sessionID }) {
    const words = String(query).toLowerCase().split(/[\\s,]+/).filter(Boolean);
    const hits = (text) => words.filter((word) => text.toLowerCase().includes(word)).length;
    const found = (deferredIn.get(sessionID) ?? [])
      .map(([name, { description }]) => ({ name, score: 10 * words.includes(name.toLowerCase()) + 2 * hits(name) + hits(description) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, ${MAX_FOUND})
      .map(({ name }) => name);
    return { content: found.length > 0 ? 'You can now call: ' + found.join(', ') : 'No tool matches. Try other words.' };
  },
};

function deferTools({ sessionID, messages, tools }, serverNames) {
  const granted = Object.entries(tools).filter(([name]) => !matches(run.own, name));
  if (!tools[FINDER] || sizeOf(granted) <= ${SENT_IN_FULL_BYTES}) return void delete tools[FINDER];
  deferredIn.set(sessionID, granted);
  const servers = serverNames.filter((server) => granted.some(([name]) => name.startsWith(server + '_')));
  tools[FINDER] = { ...tools[FINDER], description: finder.description + ' They come from: ' + servers.join(', ') };
  const named = new Set(JSON.stringify(messages.filter(({ role }) => role === 'assistant' || role === 'tool')).match(/[\\w-]+/g));
  for (const [name] of granted) if (!named.has(name)) delete tools[name];
}
`;
