// npm runs this before it packs aweek or installs it from git. A global install brings no dev dependencies.
import { installIfNeeded, root } from './dependencies.mjs';

installIfNeeded(root, ['ci', '--ignore-scripts']);
await import('./build.mjs');
