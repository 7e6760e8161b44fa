// npm runs this before it packs aweek or installs it from git. A fresh clone has no dependencies yet.
import { installIfNeeded, root } from './dependencies.mjs';

installIfNeeded(root, ['ci', '--ignore-scripts']);
await import('./build.mjs');
