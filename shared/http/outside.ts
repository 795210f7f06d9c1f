// Requests to addresses that users give. Outside `default`, they must not reach the network that the server is in.
import { lookup } from 'node:dns';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';

/** All else in IPv6 is local, reserved, or a wrapping of IPv4. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** It says the same of a name that does not resolve, which would otherwise map the network. */
export class NotPublic extends Problem {
  constructor(host: string) {
    super(400, `${host} is not a public address. Whoever runs the server can allow it with VTS_INTERNAL_HOSTS.`);
  }
}

function ownSubnets(): string[] {
  return Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.flatMap(({ cidr }) => cidr ?? []));
}

/** The server's own subnets may have public addresses, and trust what comes from within. */
export function isPublicAddress(text: string, subnets = ownSubnets()): boolean {
  const address = ipaddr.process(text);
  const isIn = (range: ReturnType<typeof ipaddr.parseCIDR>) =>
    address.kind() === range[0].kind() && address.match(range);
  if (address.range() !== 'unicast' || (address.kind() === 'ipv6' && !isIn(GLOBAL_IPV6))) return false;
  return !subnets.some((subnet) => isIn(ipaddr.parseCIDR(subnet)));
}

function isTrusted({ project, settings }: Ports, { host, hostname }: URL): boolean {
  return !project || settings.VTS_INTERNAL_HOSTS.some((each) => each === host || each === hostname);
}

/** Refuses what the text alone gives away. `URL` has turned every spelling of an IP address into the usual one. */
export function refuseOwnNetwork(ports: Ports, address: string): void {
  const url = new URL(address);
  if (isTrusted(ports, url)) return;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost\.?$/.test(host)) throw new NotPublic(url.hostname);
}

/** The socket connects to the very addresses that are checked here, so a name cannot change its answer in between. */
export const lookUpPublic: LookupFunction = (hostname, options, answer) =>
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error || !found.every(({ address }) => isPublicAddress(address))) answer(new NotPublic(hostname), []);
    else if (options.all) answer(null, found);
    else answer(null, found[0]!.address, found[0]!.family);
  });

interface OutsideRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** Never follows a redirect. The caller reads the answer to its end, or destroys it. */
export async function requestOutside(
  ports: Ports,
  address: string,
  { body, ...options }: OutsideRequest,
): Promise<IncomingMessage> {
  refuseOwnNetwork(ports, address);
  const url = new URL(address);
  const request = url.protocol === 'https:' ? httpsRequest : httpRequest;
  // With no agent, it never takes up a connection that was opened without the check.
  const guard = isTrusted(ports, url) ? {} : { lookup: lookUpPublic, agent: false };
  const headers = { 'User-Agent': 'vts-dashboard', ...options.headers };
  return new Promise(
    (resolve, reject) =>
      void request(url, { ...options, ...guard, headers }, resolve)
        .on('error', reject)
        .end(body),
  );
}

/** Undefined, and the rest left unread, once it is past `maxBytes`. */
export async function readLimited(stream: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    if ((bytes += chunk.length) > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
