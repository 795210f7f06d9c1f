import { createRemoteJWKSet, customFetch, errors, jwtVerify, type JWTVerifyOptions } from 'jose';
import { z } from 'zod';
import type { Caller } from '../model/caller';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';
import type { Services } from '../storage/services';
import { askGoogle } from './ask-google';
import { admit } from './roles';
import { remembering } from './secrets';
import { putPerson, type Account } from './store';

/** What IAP's documentation allows. */
const CLOCK_SKEW_SECONDS = 30;
/** Longer than Google lets either kind live. Stating one also refuses a token issued in the future. */
const MAX_AGE = '13 hours';
/** A key that is not known is asked for sooner. */
const KEYS_MAX_AGE_MS = 3600_000;
/** IAP writes it before the `sub` that an ID token has bare. */
const GOOGLE_ACCOUNTS = 'accounts.google.com';
const RECORD_EVERY_MS = 24 * 3600_000;

const KeySet = z.object({ keys: z.array(z.looseObject({})) });
const Claims = z.object({
  sub: z.string(),
  email: z.string().toLowerCase(),
  email_verified: z.unknown().optional(),
  /** The domain that manages the account. Anyone can keep a private account under an address that they once had. */
  hd: z.string().toLowerCase().optional(),
});
type Claims = z.infer<typeof Claims>;

/** Checks the two kinds of JWT with which Google vouches for an account. */
export function googleAccountChecker(services: Services) {
  const { settings } = services;
  const verifyIap = verifier(services, 'IAP assertion', settings.VTS_IAP_KEYS_URL, {
    algorithms: ['ES256'],
    issuer: 'https://cloud.google.com/iap',
    audience: settings.VTS_IAP_AUDIENCE ?? [],
  });
  const verifyIdToken = verifier(services, 'ID token', settings.VTS_ID_TOKEN_KEYS_URL, {
    algorithms: ['RS256'],
    issuer: [`https://${GOOGLE_ACCOUNTS}`, GOOGLE_ACCOUNTS],
    audience: settings.VTS_ID_TOKEN_AUDIENCES,
  });
  const recall = remembering<unknown>(services);
  /** Google vouches for each request, and one a day is recorded as a sign-in. */
  const record = (account: Account) =>
    recall(account.email, async () => ({
      value: await putPerson(services.entities, { ...account, signedInAtMs: services.now() }),
      holdsForMs: RECORD_EVERY_MS,
    }));
  return {
    async checkIapAssertion(ports: Ports, assertion: string): Promise<Caller> {
      const claims = await verifyIap(assertion);
      const account = { ...accountOf(claims), isAdmittedByIap: true };
      await record(account);
      return admit(ports, account, claims.sub);
    },

    /** Any Google account can get an ID token for any audience, so only one that has a role is recorded. */
    async checkIdToken(ports: Ports, token: string): Promise<Caller> {
      const claims = await verifyIdToken(token);
      if (claims.email_verified !== true)
        throw new Problem(401, 'Google has not verified the email address in the ID token.');
      const caller = await admit(ports, accountOf(claims), `${GOOGLE_ACCOUNTS}:${claims.sub}`);
      await record(accountOf(claims));
      return caller;
    },
  };
}

function accountOf({ email, hd }: Claims): Account {
  return { email, name: email, domain: hd, groups: [] };
}

function verifier(services: Services, what: string, keysUrl: string, expected: JWTVerifyOptions) {
  const keys = createRemoteJWKSet(new URL(keysUrl), {
    cacheMaxAge: KEYS_MAX_AGE_MS,
    [customFetch]: async () => Response.json((await askGoogle(services, keysUrl, KeySet)) ?? null),
  });
  return async (jwt: string): Promise<Claims> => {
    const { payload } = await jwtVerify(jwt, keys, {
      ...expected,
      requiredClaims: ['exp'],
      maxTokenAge: MAX_AGE,
      clockTolerance: CLOCK_SKEW_SECONDS,
      currentDate: new Date(services.now()),
    }).catch((error: unknown) => {
      throw error instanceof errors.JOSEError ? new Problem(401, `The ${what} is not valid: ${error.message}.`) : error;
    });
    const account = Claims.safeParse(payload).data;
    if (!account) throw new Problem(401, `The ${what} holds no email address. gcloud adds one with --include-email.`);
    return account;
  };
}
