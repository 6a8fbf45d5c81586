import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DownloadFailure } from '../../sampler/downloader/failures.ts';
import { createDialer, createResolver, mayConnect } from '../../sampler/downloader/network/dialer.ts';
import { findMapping, parseMapping } from '../../sampler/downloader/network/host-map.ts';
import { openProxy } from '../../sampler/downloader/network/socks-proxy.ts';

const words = (text) => text.trim().split(/\s+/);

describe('mayConnect', () => {
  it.each(
    words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.255.255.254 168.63.129.16 169.254.169.254
      172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
      2130706433 0x7f000001 0177.0.0.1 127.1 :: ::1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:a9fe:a9fe ::ffff:0:a00:1
      64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1
      ff02::1 localhost 1.2.3.4.5`),
  )('refuses %s', (address) => expect(mayConnect(address, [])).toBe(false));

  it.each(words('1.1.1.1 172.15.255.255 172.32.0.0 100.128.0.0 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101'))(
    'allows %s',
    (address) => expect(mayConnect(address, [])).toBe(true),
  );

  it('allows what is listed and nothing beside it', () => {
    const addresses = words('10.1.2.3 ::ffff:10.1.2.3 127.0.0.1 fd00::5 10.2.0.0 127.0.0.2 ::1 fd01::');
    const allowed = addresses.filter((address) => mayConnect(address, ['10.1.0.0/16', '127.0.0.1', 'fd00::/16']));
    expect(allowed).toEqual(addresses.slice(0, 4));
    expect(addresses.every((address) => mayConnect(address, 'all'))).toBe(true);
  });
});

describe('host mappings', () => {
  const mappings = words('shop.test:443=[::1]:8443 Shop.test=127.0.0.1:1 *.test=127.0.0.2').map(parseMapping);

  it.each([
    ['shop.test', 443, '::1'],
    ['shop.test', 80, '127.0.0.1'],
    ['www.shop.test', 80, '127.0.0.2'],
    ['contest', 80, undefined],
  ])('sends %s:%i to %s', (host, port, address) => expect(findMapping(mappings, host, port)?.address).toBe(address));

  it.each(words('a.test a.test=b.test a.test=1.2.3 a*.test=127.0.0.1 a.test=127.0.0.1:65536 a.test=::1'))(
    'does not read %s',
    (text) => expect(parseMapping(text)).toBeUndefined(),
  );
});

describe('the dialer', () => {
  const settings = { allowed: ['127.0.0.1'], mappings: [], usesDns: true };
  const answer = (...addresses) => addresses.map((address) => ({ address, family: 4 }));

  it('connects only to an address that it checked, whatever DNS says next', async () => {
    const server = createServer((socket) => socket.end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const resolve = vi.fn(async () => answer('127.0.0.2')).mockResolvedValueOnce(answer('127.0.0.2', '127.0.0.1'));
    const dial = () =>
      createDialer(settings, resolve)('shop.test', server.address().port, new AbortController().signal);

    const socket = await dial();
    expect([socket.remoteAddress, resolve.mock.calls.length]).toEqual(['127.0.0.1', 1]);
    socket.destroy();
    await expect(dial()).rejects.toMatchObject({ code: 'TARGET_REFUSED' });
  });

  it('asks nobody when DNS is off', async () => {
    const resolve = vi.fn();
    const dial = createDialer({ ...settings, usesDns: false }, resolve);
    await expect(dial('shop.test', 80, new AbortController().signal)).rejects.toMatchObject({ status: 502 });
    expect(resolve).not.toHaveBeenCalled();
  });

  it.each([
    ['ENOTFOUND', 502],
    ['EMFILE', 503],
  ])('answers %s with %i', async (code, status) => {
    const dial = createDialer(settings, () => Promise.reject(Object.assign(new Error(code), { code })));
    await expect(dial('shop.test', 80, new AbortController().signal)).rejects.toMatchObject({ status });
  });
});

it('a name that waits behind dead name servers is busy, and one that is known does not wait', async () => {
  const known = [{ address: '127.0.0.1', family: 4 }];
  const resolve = createResolver(async (host) => (host.startsWith('dead') ? new Promise(() => {}) : known), 20);
  await resolve('known.test');
  for (let index = 0; index < 40; index++) resolve(`dead${index}.test`).catch(() => {});
  const dial = createDialer({ allowed: [], mappings: [], usesDns: true }, resolve);
  await expect(dial('live.test', 80, new AbortController().signal)).rejects.toMatchObject({ code: 'BUSY' });
  expect(await resolve('known.test')).toEqual(known);
});

it.each([
  ['BUSY', true],
  ['DOWNLOADER_FAILED', true],
  ['SITE_UNREACHABLE', false],
  ['TARGET_REFUSED', false],
])('after %s, the proxy has withheld something from this page: %s', async (code, hasWithheld) => {
  const dial = vi.fn().mockRejectedValue(new DownloadFailure(code, 'It failed'));
  const proxy = await openProxy(dial, 1000);
  onTestFinished(() => proxy.close());
  const client = connect(Number(new URL(proxy.url).port), '127.0.0.1');
  client.write(Buffer.from([5, 1, 0, 5, 1, 0, 3, 8, ...Buffer.from('cdn.test'), 0, 80]));
  await once(client.resume(), 'close');

  expect([dial.mock.calls.length, proxy.hasWithheld()]).toEqual([1, hasWithheld]);
  proxy.renew();
  expect(proxy.hasWithheld()).toBe(false);
});
