import { createHash, verify, type KeyObject } from 'node:crypto';
import type { Request } from 'express';

const encode = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Checks a V4 signature as the service does: over the method, path, query and signed headers as they arrived. */
export function hasValidSignature({ method, originalUrl, headers, hostname }: Request, key: KeyObject): boolean {
  const { pathname, searchParams: query } = new URL(originalUrl, 'http://bucket');
  const signature = Buffer.from(query.get('X-Goog-Signature') ?? '', 'hex');
  query.delete('X-Goog-Signature');
  query.sort();
  const signedHeaders = query.get('X-Goog-SignedHeaders') ?? '';
  const canonicalRequest = [
    method,
    pathname,
    [...query].map(([name, value]) => `${encode(name)}=${encode(value)}`).join('&'),
    ...signedHeaders.split(';').map((name) => `${name}:${name === 'host' ? hostname : headers[name]}`),
    '',
    signedHeaders,
    'UNSIGNED-PAYLOAD',
  ].join('\n');
  const date = query.get('X-Goog-Date') ?? '';
  const scope = query.get('X-Goog-Credential')?.replace(/^[^/]*\//, '');
  const signed = ['GOOG4-RSA-SHA256', date, scope, createHash('sha256').update(canonicalRequest).digest('hex')];
  const signedAt = Date.parse(date.replace(/(....)(..)(..)T(..)(..)/, '$1-$2-$3T$4:$5:'));
  const isLive = Date.now() < signedAt + Number(query.get('X-Goog-Expires')) * 1000;
  return isLive && verify('sha256', Buffer.from(signed.join('\n')), key, signature);
}
