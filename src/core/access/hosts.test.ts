import { expect, test } from 'vitest';
import { hostFrom } from './hosts.ts';

test.each([
  ['example.com', 'example.com'],
  [' Example.COM. ', 'example.com'],
  ['https://user:secret@packages.example.com/npm/?a=1', 'packages.example.com'],
  ['https://me:***@example.com/*', 'example.com'],
  ['example.com/path', 'example.com'],
  ['example.com:8443', 'example.com:8443'],
  ['example.com:80', 'example.com:80'],
  ['*.example.com', '*.example.com'],
  ['https://*.example.com/', '*.example.com'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['intranet', 'intranet'],
  ['127.0.0.1:5432', '127.0.0.1:5432'],
  ['http://127.0.0.1/', '127.0.0.1:80'],
  ['localhost:3000', 'localhost:3000'],
  ['[::1]:8080', '[::1]:8080'],
])('%s is the host %s', (typed, host) => expect([hostFrom(typed), hostFrom(host)]).toEqual([host, host]));

test.each([
  ['*', 'has a *'],
  ['api.*.example.com', 'has a *'],
  ['*.com', 'too much'],
  ['localhost', 'needs a port'],
  ['10.0.0.1', 'needs a port'],
  ['a.example, b.example', 'not a host'],
  ['a.example,b.example', 'not a host'],
  ['example.com:99999', 'not a host'],
  ['', 'not a host'],
])('%s is refused', (typed, cause) => expect(() => hostFrom(typed)).toThrow(cause));
