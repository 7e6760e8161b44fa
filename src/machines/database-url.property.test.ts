import fc from 'fast-check';
import pg from 'pg';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../test/support/properties.ts';
import { checkedUrl } from './database-url.ts';

/** A client reads its address when it is made, and connects only when asked. */
function asDriverReads(connectionString: string): object {
  const { user, password, host, database } = new pg.Client({ connectionString });
  return { user, password, host, database };
}

const passwords = textFrom(...'a1:@/#?% é', '%41').map((text) => `${text}hunter2`);

test('any password reaches the driver once it is percent-encoded', () => {
  const holds = fc.property(passwords, fc.constantFrom('', ' ', '\r\n'), (password, space) => {
    const url = checkedUrl(`${space}postgresql://me:${encodeURIComponent(password)}@db.example/team${space}`, 'It');
    expect(asDriverReads(url)).toEqual({ user: 'me', password, host: 'db.example', database: 'team' });
  });
  fc.assert(holds, seeded(100));
});

test('a password that is not encoded is refused unquoted, or still leaves the host and the database as they are', () => {
  const holds = fc.property(passwords, (password) => {
    const check = () => checkedUrl(`postgres://me:${password}@db.example/team`, 'It');
    const url = unlessRefused(check);
    if (url) expect(asDriverReads(url)).toMatchObject({ user: 'me', host: 'db.example', database: 'team' });
    else expect(check).toThrow(/^It is not a PostgreSQL address\.$/);
  });
  fc.assert(holds, { ...seeded(300), examples: [['%aa']] });
});
