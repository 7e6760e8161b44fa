// Copying a file to or from the server's scratch folder, a piece at a time.
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { randomSuffix } from '../../files/ids.ts';
import type { Server } from './connection.ts';
import { pieceOf } from './scratch.ts';

/** Gives its path on the server. */
export async function upload(server: Server, file: string, name = randomSuffix()): Promise<string> {
  for (let offset = 0; ; ) {
    const piece = pieceOf(file, offset);
    const path = await server.ask('append', { name, bytes: piece.toString('base64') });
    if (piece.length === 0) return path;
    offset += piece.length;
  }
}

/** The file is private, and appears whole or not at all. */
export async function download(server: Server, name: string, file: string): Promise<void> {
  const draft = `${file}.${randomSuffix()}.partial`;
  const fd = openSync(draft, 'wx', 0o600);
  try {
    for (let offset = 0; ; ) {
      const piece = Buffer.from(await server.ask('read', { name, offset }), 'base64');
      if (piece.length === 0) break;
      writeFileSync(fd, piece);
      offset += piece.length;
    }
    fsyncSync(fd);
    renameSync(draft, file);
  } finally {
    closeSync(fd);
    rmSync(draft, { force: true });
  }
}
