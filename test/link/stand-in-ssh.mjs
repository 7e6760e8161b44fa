// Stands in for ssh: stand-in-ssh.mjs FOLDER [options] -- host command. A shell with the server's environment runs the
// command. FOLDER/server.json holds that environment and any fault, and FOLDER gets a log of the calls and of what was sent.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder, ...args] = process.argv.slice(2);
const settings = JSON.parse(readFileSync(join(folder, 'server.json'), 'utf8'));
const { env, isDown, login = '', cut } = settings;
appendFileSync(join(folder, 'calls'), `${JSON.stringify(args)}\n`);
// Node undoes what its parent ignored, which ssh does not.
process.on('SIGINT', () => {});

function fail(message) {
  process.stderr.write(`${message}\r\n`);
  process.exit(255);
}

function disconnect() {
  writeFileSync(join(folder, 'server.json'), JSON.stringify({ ...settings, cut: undefined, isDown: cut.staysDown }));
  fail('Connection to server closed by remote host.');
}

if (isDown) fail('ssh: connect to host server port 22: Connection refused');
const hasTerminal = args.includes('-t');
const shell = spawn('/bin/sh', ['-c', `${login}\n${args.at(-1)}`], {
  env,
  cwd: env.HOME,
  detached: !hasTerminal,
  stdio: hasTerminal ? 'inherit' : 'pipe',
});
shell.on('close', (code) => process.stdout.write('', () => process.exit(code ?? 255)));

if (!hasTerminal) {
  let isWithheld = false;
  shell.stdin.on('error', () => {});
  process.stdout.on('error', () => shell.stdin.end());
  process.stderr.on('error', () => {});
  process.stdin.on('end', () => shell.stdin.end());
  process.stdin.on('data', (bytes) => {
    appendFileSync(join(folder, 'sent'), bytes);
    const isCut = cut && bytes.includes(`"method":"${cut.at}"`);
    if (isCut && cut.when === 'before') disconnect();
    if (isCut && cut.when === 'hang') return;
    isWithheld ||= isCut;
    shell.stdin.write(bytes);
  });
  shell.stdout.on('data', (bytes) => {
    if (!isWithheld) process.stdout.write(bytes);
    else if (bytes.includes('{"id":')) disconnect();
  });
  shell.stderr.pipe(process.stderr);
}
