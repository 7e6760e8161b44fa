// A tool call in a few words, for the terminal, the dashboard and Slack.

/** The arguments that say most about a call, best first, as either runner and aweek's own tools name them. */
const TELLING = [
  'command',
  'file_path',
  'filePath',
  'pattern',
  'path',
  'url',
  'query',
  'question',
  'summary',
  'fact',
  'description',
  'agent',
  'to',
  'prompt',
];

/** What a call was about, such as its command, path or address. An input too long for a transcript is a string. */
export function gistOf(input: unknown): string {
  if (typeof input !== 'object' || input === null) return String(input ?? '');
  const named = TELLING.map((name) => (input as Record<string, unknown>)[name]);
  return [...named, ...Object.values(input)].find((value) => typeof value === 'string') ?? '';
}
