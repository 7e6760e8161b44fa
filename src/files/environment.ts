/** A process's environment variables. */
export type Environment = Record<string, string | undefined>;
