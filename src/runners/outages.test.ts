import { expect, test } from 'vitest';
import { endingOfError } from './opencode/v1/ending.ts';

test.each([
  'self signed certificate',
  'self-signed certificate in certificate chain',
  'certificate has expired',
  'unable to verify the first certificate',
  'ERR_TLS_CERT_ALTNAME_INVALID fetching "https://example.com/v1"',
])("%j, as behind a network's login page, is offline", (message) => {
  expect(endingOfError({ name: 'UnknownError', data: { message } })).toMatchObject({
    kind: 'outage',
    cause: 'offline',
  });
});
