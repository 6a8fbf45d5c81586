import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Addresses and CIDR ranges that may be reached although they are not public. */
export type Allowed = 'all' | readonly string[];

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
