import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom, unlessRefused } from '../../../test/support/properties.ts';
import { addressOf } from '../../store/links.ts';
import { parseTarget } from './target.ts';

test('an address that was shown can be typed back', () => {
  const user = fc.constantFrom('', 'me@', 'ada.l@corp.example@');
  const server = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6(), fc.constantFrom('my_box', 'fe80::1%eth0'));
  const path = fc.tuple(fc.constantFrom('~/', '/srv', 'code'), textFrom(...'a/:@[] é$')).map((parts) => parts.join(''));
  const holds = fc.property(user, server, path, (name, machine, folder) => {
    const place = { host: name + machine, path: folder };
    expect(parseTarget(addressOf(place))).toEqual(place);
  });
  fc.assert(holds, seeded(200));
});

test('any text is refused, or gives a host that ssh cannot take for an option, and loses nothing', () => {
  const holds = fc.property(textFrom(...'a-@:/[] \n', 'box', 'me@', 'box:', '[::1]:', '-oX'), (typed) => {
    const place = unlessRefused(() => parseTarget(typed));
    if (!place) return;
    expect(place.host).not.toMatch(/(^|@)-[^@]*$|^-|\s/);
    expect(`${place.host}:${place.path}`.replace(/[[\]]/g, '')).toBe(typed.replace(/[[\]]/g, ''));
  });
  fc.assert(holds, seeded(500));
});
