import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../../test/support/properties.ts';
import { formsOf, maskOf } from './mask.ts';
import { type Candidate, secretsToMask } from './rule.ts';

const maskFor = (variable: Candidate) => maskOf({ forms: formsOf(secretsToMask(variable)) });
const passwords = textFrom(...'aZ7@:/#?&%+=.*($\\é ').map((text) => `Kq7${text}x9Wz`);

test("a password is masked, as the whole of a secret's value or inside an address or a setting", () => {
  const place = fc.constantFrom<(password: string) => Candidate>(
    (value) => ({ name: 'DB_PASSWORD', value }),
    (value) => ({ name: 'stripe.apiKey', value }),
    (value) => ({ name: 'GREETING', value, mark: 'secret' }),
    (password) => ({ name: 'DB', value: `postgres://me:${encodeURIComponent(password)}@db.example:5432/shop` }),
    (password) => ({ name: 'FEED', value: `https://a.example/?page=1&token=${encodeURIComponent(password)}&b=2` }),
    (password) => ({ name: 'DB', value: `Server=db;Password='${password}';Timeout=5` }),
    (password) => ({ name: 'LOGIN', value: JSON.stringify({ user: 'me', password }) }),
  );
  const holds = fc.property(passwords, place, (password, within) => {
    const variable = within(password);
    const mask = maskFor(variable);
    for (const form of [password, encodeURIComponent(password), JSON.stringify(password), variable.value])
      expect(mask(`It said (${form}).`)).toMatch(/^It said \((?!.*(Kq7|x9Wz)).*\)\.$/);
    expect(secretsToMask({ ...variable, mark: 'public' })).toEqual([]);
  });
  fc.assert(holds, seeded(200));
});

test('an ordinary setting is not masked', () => {
  const name = fc.constantFrom('AUTH_MODE', 'SESSION_LENGTH', 'SITE', 'COOKIE_DOMAIN', 'MAX_TOKENS');
  const value = fc.oneof(
    fc.nat().map(String),
    fc.ipV4(),
    fc.domain(),
    fc.domain().map((host) => `https://${host}:8443/docs?page=2`),
    fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }).map((date) => date.toISOString()),
    fc.lorem({ maxCount: 4 }),
  );
  const holds = fc.property(fc.record({ name, value }), (variable) => {
    expect(secretsToMask(variable)).toEqual([]);
  });
  fc.assert(holds, seeded(200));
});
