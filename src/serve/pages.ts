import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { AweekError } from '../core/errors.ts';

/** The addresses at which the single-page app has something to show. */
const CLIENT_ROUTES = [
  '/',
  '/agents',
  '/agents/*',
  '/results',
  '/results/*',
  '/calendar',
  '/activity',
  '/strategy',
  '/profile',
  '/usage',
  '/settings',
  '/search',
  '/deliverables',
];

export function missingBuild(buildDir: string): AweekError | undefined {
  if (existsSync(join(buildDir, 'index.html'))) return undefined;
  return new AweekError(
    'ENO_BUILD',
    `The dashboard is not built: there is no index.html in ${buildDir}.`,
    "Run `npm run build` in aweek's folder, or name a build with --build-dir.",
  );
}

export function pages(buildDir: string): Hono {
  const app = new Hono();
  const missing = missingBuild(buildDir);
  const refuse = (): never => {
    throw missing;
  };
  const index = missing ? refuse : serveStatic({ path: join(buildDir, 'index.html') });
  app.on('GET', CLIENT_ROUTES, index);
  if (missing) return app;
  app.get('/assets/*', compress(), async (c, next) => {
    await next();
    // Vite puts a hash of the content in each of these names.
    if (c.res.ok) c.header('Cache-Control', 'private, max-age=31536000, immutable');
  });
  return app.on('GET', ['/assets/*', '/:file{[\\w-]+\\.\\w+}'], serveStatic({ root: buildDir }));
}
