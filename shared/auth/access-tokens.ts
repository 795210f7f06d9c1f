import { z } from 'zod';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';
import type { Services } from '../storage/services';
import { askGoogle } from './ask-google';
import { remembering } from './secrets';
import { getRoles } from './store';

/** RFC 6750's alphabet. Anything else cannot go in a header, and the error that said so would quote it. */
const BEARER_FORM = /^[\w.~+/-]{1,4096}=*$/;
/** How long Google's word is taken: that is, how long a token that it has since withdrawn may go on working. */
const TRUST_MS = 3600_000;
const REFUSAL_MS = 60_000;

/** Hosts ask for no email scope, so the client is all that names them. Google writes numbers as strings. */
const TokenInfo = z.object({ azp: z.string().optional(), aud: z.string().optional(), expires_in: z.coerce.number() });

/** Checks the Google access token that a VTS host sends. It is opaque, so only Google can say whose it is. */
export function accessTokenChecker(services: Services): (ports: Ports, token: string) => Promise<Caller> {
  const { VTS_HOST_CLIENT_IDS, VTS_TOKENINFO_URL } = services.settings;
  const recall = remembering<string | undefined>(services);
  const ask = async (token: string) => {
    // In a header, since URLs end up in logs.
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/x-www-form-urlencoded' };
    const info = await askGoogle(services, VTS_TOKENINFO_URL, TokenInfo, { method: 'POST', headers });
    if (!info) return { value: undefined, holdsForMs: REFUSAL_MS };
    return { value: info.azp ?? info.aud, holdsForMs: Math.min(info.expires_in * 1000, TRUST_MS) };
  };
  const clientOf = async (token: string) => (BEARER_FORM.test(token) ? recall(token, () => ask(token)) : undefined);
  const hostOf = (client: string): Caller => ({ id: `client:${client}`, name: `Host ${client}`, role: 'uploader' });

  /** Every refusal reads the same, or it would show that the project exists. */
  async function inProject({ entities, log }: Ports, token: string): Promise<Caller> {
    const listed = (await getRoles(entities)).grants.map(({ who }) => who).filter((who) => who.startsWith('client:'));
    const client = listed.length > 0 ? await clientOf(token) : undefined;
    if (client && listed.includes(`client:${client}`)) return hostOf(client);
    if (client) log.warn({ client }, 'a host has no role');
    throw new Problem(
      401,
      'The token is neither an API token (vts_...) nor that of a host whose client:ID has a role here.',
    );
  }

  return async (ports, token) => {
    if (ports.project) return inProject(ports, token);
    if (VTS_HOST_CLIENT_IDS.length === 0) {
      throw new Problem(
        401,
        "The token is not an API token (vts_...), and Google's access tokens are accepted only with VTS_HOST_CLIENT_IDS.",
      );
    }
    const client = await clientOf(token);
    if (!client) throw new Problem(401, 'The access token is not valid, or has expired.');
    if (!VTS_HOST_CLIENT_IDS.includes(client)) {
      throw new Problem(403, `The access token is of the client ${client}, which is not in VTS_HOST_CLIENT_IDS.`);
    }
    return hostOf(client);
  };
}
