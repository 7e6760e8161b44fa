// `npm run dev -- [--project-dir DIR] [--port N]`: `aweek serve`, and in front of it Vite with hot reload.
import { execFileSync, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createServer } from 'vite';

const inPackage = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { values } = parseArgs({
  options: { 'project-dir': { type: 'string' }, port: { type: 'string', default: '3000' } },
});
// npm moves to the package's folder, and notes where the command was typed.
const cwd = process.env.INIT_CWD ?? process.cwd();
const project = values['project-dir'] ? ['--project-dir', resolve(cwd, values['project-dir'])] : [];

execFileSync(process.execPath, [inPackage('scripts/build.mjs'), 'cli'], { stdio: 'inherit' });
const serve = [inPackage('dist/bin/aweek.js'), 'serve', '--no-open', '--port', values.port, ...project];
const api = spawn(process.execPath, serve, { cwd, stdio: 'inherit' });
api.on('exit', (code) => process.exit(code ?? 0));
process.on('exit', () => api.kill());

const vite = await createServer({
  configFile: inPackage('vite.config.ts'),
  clearScreen: false,
  server: { proxy: { '/api/': `http://127.0.0.1:${values.port}` } },
});
await vite.listen();
console.log(`With hot reload: ${vite.resolvedUrls?.local[0]}`);
