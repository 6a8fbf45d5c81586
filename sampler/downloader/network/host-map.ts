import { isIP } from 'node:net';

/** Sends connections for a name to an address, as curl's --connect-to does. */
export interface HostMapping {
  /** A host name, `*.suffix` or `*`. */
  pattern: string;
  fromPort: number | undefined;
  address: string;
  toPort: number | undefined;
}

const MAPPING = /^(\*|(?:\*\.)?[\w-]+(?:\.[\w-]+)*)(?::(\d+))?=(?:\[(.+)\]|([\d.]+))(?::(\d+))?$/;

/** Reads `name[:port]=address[:port]`. */
export function parseMapping(text: string): HostMapping | undefined {
  const [, pattern, from, ipv6, ipv4, to] = MAPPING.exec(text.toLowerCase()) ?? [];
  const address = ipv6 ?? ipv4 ?? '';
  const [fromPort, toPort] = [from, to].map((port) => (port === undefined ? undefined : Number(port)));
  const arePorts = [fromPort, toPort].every((port = 1) => port >= 1 && port <= 65535);
  return pattern && isIP(address) && arePorts ? { pattern, fromPort, address, toPort } : undefined;
}

/** The first that fits. */
export const findMapping = (mappings: readonly HostMapping[], host: string, port: number): HostMapping | undefined =>
  mappings.find(
    ({ pattern, fromPort = port }) =>
      fromPort === port && (pattern.startsWith('*') ? host.endsWith(pattern.slice(1)) : host === pattern),
  );

/** One spelling for a host: no brackets, no final dot, lower case. */
export const bareHost = (host: string): string => host.replace(/^\[|\]$|\.$/g, '').toLowerCase();
