import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { MINUTE, SECOND } from '../../../core/clock.ts';
import { DownloadFailure, networkFailure } from '../failures.ts';
import { createSlots } from '../slots.ts';
import { bareHost, findMapping, type HostMapping } from './host-map.ts';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Addresses and CIDR ranges that may be reached although they are not public. */
type Allowed = 'all' | readonly string[];

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
// Azure's host agent, which is local to each machine although its address looks public.
const HOST_AGENT = '168.63.129.16';

/** Whether the downloader may connect to an address. Text that is no address is refused. */
export function mayConnect(text: string, allowed: Allowed): boolean {
  if (!ipaddr.isValid(text)) return false;
  if (allowed === 'all') return true;
  const address = destinationOf(ipaddr.process(text));
  return isPublic(address) || allowed.some((range) => isWithin(address, range));
}

/** A NAT64 gateway passes the connection on to the IPv4 address in the last four bytes. */
const destinationOf = (address: Address): Address =>
  address instanceof ipaddr.IPv6 && address.match(NAT64)
    ? ipaddr.fromByteArray(address.toByteArray().slice(-4))
    : address;

const isPublic = (address: Address) =>
  address.range() === 'unicast' &&
  (address instanceof ipaddr.IPv6 ? address.match(GLOBAL_UNICAST) : address.toString() !== HOST_AGENT);

function isWithin(address: Address, range: string): boolean {
  const [base, bits] = ipaddr.parseCIDR(range.includes('/') ? range : `${range}/${range.includes(':') ? 128 : 32}`);
  return address.kind() === base.kind() && address.match(base, bits);
}

export interface NetworkSettings {
  allowed: Allowed;
  mappings: readonly HostMapping[];
  /** When false, a name that is not mapped fails without a query. */
  usesDns: boolean;
}

/** The one way out to a site. The socket is destroyed when the signal aborts. */
export type Dial = (host: string, port: number, signal: AbortSignal) => Promise<Socket>;

type Resolve = (host: string) => Promise<LookupAddress[]>;

// Node looks names up on half of its pool's threads.
const LOOKUPS_AT_ONCE = Math.ceil((Number(process.env.UV_THREADPOOL_SIZE) || 4) / 2);
const LOOKUP_WAIT_MS = 5 * SECOND;

/**
 * Keeps answers, since a judgement connects to its host dozens of times. A lookup that is stuck behind dead name servers
 * ends as `BUSY`, before its site can be taken for silent.
 */
export function createResolver(ask: Resolve = (host) => lookup(host, { all: true }), waitMs = LOOKUP_WAIT_MS): Resolve {
  const inSlot = createSlots(LOOKUPS_AT_ONCE, waitMs);
  const answers = new LRUCache<string, LookupAddress[]>({
    max: 10_000,
    ttl: MINUTE,
    fetchMethod: (host) => inSlot(() => ask(host)),
  });
  return (host) => answers.forceFetch(host);
}

const literal = (address: string): LookupAddress[] => [{ address, family: isIP(address) }];

/** Resolves a name once and connects to the very addresses it checked, so a second DNS answer has no say. */
export function createDialer({ allowed, mappings, usesDns }: NetworkSettings, resolve = createResolver()): Dial {
  async function addressesOf(host: string, mapping: HostMapping | undefined, signal: AbortSignal) {
    if (mapping) return literal(mapping.address);
    if (isIP(host)) return literal(host);
    if (!usesDns) throw new DownloadFailure('SITE_UNREACHABLE', `${host} is not mapped, and DNS is turned off.`);
    // A lookup cannot be cancelled, only left behind.
    return Promise.race([resolve(host), once(signal, 'abort').then(() => [])]);
  }

  return async (given, port, signal) => {
    const host = bareHost(given);
    try {
      signal.throwIfAborted();
      const mapping = findMapping(mappings, host, port);
      const addresses = (await addressesOf(host, mapping, signal)).filter(({ address }) =>
        mayConnect(address, allowed),
      );
      signal.throwIfAborted();
      if (addresses.length === 0) {
        throw new DownloadFailure('TARGET_REFUSED', `${host} has no public address, nor one in DOWNLOADER_ALLOW.`);
      }
      const socket = connect({
        // Any name will do: it makes Node ask `lookup`, and try each address in turn.
        host: 'checked.invalid',
        lookup: (_name, _options, answer) => process.nextTick(answer, null, addresses),
        autoSelectFamily: true,
        port: mapping?.toPort ?? port,
        noDelay: true,
        signal,
      });
      // An error while the caller has no listener yet would otherwise end the process.
      socket.on('error', () => socket.destroy());
      await once(socket, 'connect');
      return socket;
    } catch (error) {
      throw networkFailure(host, error);
    }
  };
}
