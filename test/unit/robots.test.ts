import { expect, test } from 'vitest';
import { matcherOf, readRobots, toRobotsCopy } from '../../sampler/judge/robots.ts';

const allows = (text: string, path: string) => matcherOf(readRobots(text).rules)(new URL(`https://shop.test${path}`));

test.each([
  ['a sitemap among the agents', 'User-agent: crawlbook\nSitemap: /s.xml\nUser-agent: b\nDisallow: /a', false],
  ['an unknown line among the agents', 'User-agent: *\nCrawl-delay: 5\n\nUser-agent: b\nDisallow: /a', false],
  ['a sitemap among the rules', 'User-agent: *\nDisallow: /b\nSitemap: /s.xml\nDisallow: /a', false],
  ['an empty rule, which ends the agents', 'User-agent: *\nDisallow:\nUser-agent: b\nDisallow: /a', true],
  ['two groups of ours', 'User-agent: crawlbook\nDisallow: /b\nUser-agent: CRAWLBOOK/1.0\nDisallow: /a', false],
  ['a group of ours without rules', 'User-agent: *\nDisallow: /\nUser-agent: crawlbook', true],
  ['agents with similar names', 'User-agent: crawl\nUser-agent: crawlbook-images\nDisallow: /', true],
  ['a rule before any group', 'Disallow: /a\nUser-agent: *\nDisallow: /b', true],
  ['comments, spaces and bare CRs', ' USER-AGENT\t: * # all\r\tdisallow :/a# no', false],
  ['a longer rule that forbids', 'User-agent: *\nAllow: /\nDisallow: /a', false],
  ['equal rules', 'User-agent: *\nDisallow: /%61\nAllow: /a', true],
])('/a under %s', (_, text, isAllowed) => expect(allows(text, '/a')).toBe(isAllowed));

test.each([
  ['/~joe/', '/%7ejoe/', true],
  ['/%7Ejoe/', '/~joe/', true],
  ['/foo/bar/%62%61%7A', '/foo/bar/baz', true],
  ['/ツ😀', '/%e3%83%84%F0%9F%98%80', true],
  ['/%E3%83%84', '/ツ', true],
  ['/bar?baz=https://foo.bar', '/bar?baz=https%3A%2F%2Ffoo.bar', true],
  ['/bar?baz=https%3A%2F%2Ffoo.bar', '/bar?baz=https://foo.bar', true],
  ['/*back=%2F', '/a?back=%2Fb', true],
  ['/*%2F', '/a/b', false],
  ['*/admin/', '/index.php?s=/admin/1', true],
  ['/wiki/Special:', '/wiki/Special%3ARandom', true],
  ["/*?a[]=it's|", "/?a[]=it's|", true],
  ['/a b', '/a%20b', true],
  ['/100%', '/100%25', true],
  ['/%2561', '/a', false],
  ['/a%2Fb', '/a/b', false],
  ['/a%3Fb', '/a?b', false],
  ['/file-%2A.html', '/file-*.html', true],
  ['/file-%2A.html', '/file-a.html', false],
  ['/foo-%24', '/foo-$', true],
  ['/a$b', '/a$b', true],
  ['*.gif$', '/a/b.gif', true],
  ['*.gif$', '/a/b.gif?c', false],
  ['/$', '/#/route', true],
  ['/*?', '/a?', true],
  ['/*?', '/a', false],
  ['/A', '/a', false],
  ['/', '/robots.txt', false],
])('Disallow: %s, for %s', (rule, path, isForbidden) =>
  expect(allows(`User-agent: *\nDisallow: ${rule}`, path)).toBe(!isForbidden),
);

test('shows every rule that binds crawlbook, and none that cannot match', () => {
  const many = Array.from({ length: 1200 }, (_, index) => `/${index}/`);
  const lines = many.map((path) => `Disallow: ${path}\n`).join('');
  const { rules } = readRobots(`User-agent: other\n${lines}User-agent: *\n${lines}Disallow: no-slash`);
  expect(rules).toEqual([{ user_agents: ['*'], allow: [], disallow: many }]);
});

test('drops the last line of a file that the downloader cut short', () => {
  const body = Buffer.from('User-agent: *\nDisallow: /a\nAllow: /a');
  const reply = { status: 200, finalUrl: '', contentType: 'text/plain', body, incomplete: true };
  expect(toRobotsCopy('', reply, new Date(0)).rules).toEqual([{ user_agents: ['*'], allow: [], disallow: ['/a'] }]);
});
