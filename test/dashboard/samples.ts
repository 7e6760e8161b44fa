// Real files of the kinds that agents deliver, and a project to hold them.
import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

/** Noise does not compress, so it takes three bytes a pixel. */
export function png(width: number, height: number): Buffer {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  function chunk(type: string, data: Buffer) {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  }
  const lines = Array.from({ length: height }, () => randomBytes(1 + 3 * width).fill(0, 0, 1));
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.concat(lines), { level: 0 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

export const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 39>> stream
BT /F 24 Tf 40 100 Td (The paper) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
`;

/** A project in which one task of `writer` has these deliverables. `sheet` gives the address that opens one. */
export async function withDeliverables(files: Record<string, string | Buffer>) {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer', { title: 'Sum up the quarter' });
  const folder = `.aweek/agents/writer/artifacts/${id}`;
  for (const [name, content] of Object.entries(files)) box.write(`${folder}/${name}`, content);
  return { box, id, folder, sheet: (name: string) => `/deliverables?of=writer&file=${id}/${name}` };
}

/** Waits until nothing hides it: no edge of the window or of a scrolling area, and no fold. */
export async function expectInView(target: Locator): Promise<void> {
  const visiblePart = () =>
    target.evaluate(
      (element) =>
        new Promise((resolve) =>
          new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(element),
        ),
    );
  await expect.poll(visiblePart, { timeout: 60_000 }).toBeGreaterThan(0.9);
}

/** The width of the picture in its file, once it has loaded. */
export const loadedWidth = (image: Locator): Promise<number> =>
  image.evaluate((element: HTMLImageElement) => element.decode().then(() => element.naturalWidth));
