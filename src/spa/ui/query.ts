/** The address's query, from its `?`, with these parameters replaced. One that is undefined or empty is left out. */
export function queryWith(params: URLSearchParams, changes: Record<string, string | undefined>): string {
  const query = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    if (value) query.append(name, value);
  }
  return `?${query}`;
}
