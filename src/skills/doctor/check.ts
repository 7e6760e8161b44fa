export interface Check {
  name: string;
  /** `fail` keeps work from running; `warn` does not. */
  status: 'ok' | 'warn' | 'fail';
  message: string;
  /** Present unless the status is `ok`. */
  mend?: string;
}

export const ok = (name: string, message: string): Check => ({ name, status: 'ok', message });
export const warn = (name: string, message: string, mend: string): Check => ({ name, status: 'warn', message, mend });
export const fail = (name: string, message: string, mend: string): Check => ({ name, status: 'fail', message, mend });
