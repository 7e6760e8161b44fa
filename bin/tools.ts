// The MCP server that an agent's CLI starts: tools.js <socket>. It only passes bytes on. See src/run/tool-socket.ts.
import { connect } from 'node:net';

const socket = connect(process.argv[2] ?? '');
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('error', (error) => console.error(`aweek's run cannot be reached: ${error.message}`));
socket.on('close', (hadError) => process.exit(hadError ? 1 : 0));
