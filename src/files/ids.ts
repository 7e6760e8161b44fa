/** Twelve hex digits are short enough to type, and too many for a project's tasks to collide. */
export function randomSuffix(): string {
  return crypto.randomUUID().slice(-12);
}

export function newTaskId(): string {
  return `task-${randomSuffix()}`;
}

/** A short, stable name for any text. */
export function digest(text: string): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex').slice(0, 16);
}
