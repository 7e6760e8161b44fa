import { spawn } from 'node:child_process';

/** Where there is no browser, the printed address is enough. */
export function openBrowser(url: string): void {
  spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
