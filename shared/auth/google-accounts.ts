import { createRemoteJWKSet, customFetch, errors, jwtVerify, type JWTVerifyOptions } from 'jose';
import { z } from 'zod';
import type { Caller, Role } from '../model/caller';
import { Problem } from '../model/errors';
import type { AuthSettings } from '../model/settings/auth';
import type { Services } from '../storage/services';
import { askGoogle } from './ask-google';

/** What IAP's documentation allows. */
const CLOCK_SKEW_SECONDS = 30;
/** Longer than Google lets either kind live. Stating one also refuses a token issued in the future. */
const MAX_AGE = '13 hours';
/** A key that is not known is asked for sooner. */
const KEYS_MAX_AGE_MS = 3600_000;
/** IAP writes it before the `sub` that an ID token has bare. */
const GOOGLE_ACCOUNTS = 'accounts.google.com';

const KeySet = z.object({ keys: z.array(z.looseObject({})) });
const Account = z.object({
  sub: z.string(),
  email: z.string().toLowerCase(),
  email_verified: z.unknown().optional(),
  /** The domain that manages the account. Anyone can keep a private account under an address that they once had. */
  hd: z.string().toLowerCase().optional(),
});
type Account = z.infer<typeof Account>;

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
  return {
    async checkIapAssertion(assertion: string): Promise<Caller> {
      const account = await verifyIap(assertion);
      return {
        id: account.sub,
        name: account.email,
        email: account.email,
        role: roleOf(settings, account) ?? 'viewer',
      };
    },

    /** Any Google account can get an ID token for any audience, so only the listed ones have a role. */
    async checkIdToken(token: string): Promise<Caller> {
      const account = await verifyIdToken(token);
      const { sub, email, email_verified } = account;
      if (email_verified !== true) throw new Problem(401, 'Google has not verified the email address in the ID token.');
      const role = roleOf(settings, account);
      if (!role) throw new Problem(403, `${email} is not in VTS_VIEWERS, VTS_UPLOADERS or VTS_ADMINISTRATORS.`);
      return { id: `${GOOGLE_ACCOUNTS}:${sub}`, name: email, email, role };
    },
  };
}

function verifier(services: Services, what: string, keysUrl: string, expected: JWTVerifyOptions) {
  const keys = createRemoteJWKSet(new URL(keysUrl), {
    cacheMaxAge: KEYS_MAX_AGE_MS,
    [customFetch]: async () => Response.json((await askGoogle(services, keysUrl, KeySet)) ?? null),
  });
  return async (jwt: string): Promise<Account> => {
    const { payload } = await jwtVerify(jwt, keys, {
      ...expected,
      requiredClaims: ['exp'],
      maxTokenAge: MAX_AGE,
      clockTolerance: CLOCK_SKEW_SECONDS,
      currentDate: new Date(services.now()),
    }).catch((error: unknown) => {
      throw error instanceof errors.JOSEError ? new Problem(401, `The ${what} is not valid: ${error.message}.`) : error;
    });
    const account = Account.safeParse(payload).data;
    if (!account) throw new Problem(401, `The ${what} holds no email address. gcloud adds one with --include-email.`);
    return account;
  };
}

function roleOf(settings: AuthSettings, { email, hd }: Account): Role | undefined {
  const isIn = (accounts: string[]) => accounts.includes(email) || (hd !== undefined && accounts.includes(`@${hd}`));
  if (isIn(settings.VTS_ADMINISTRATORS)) return 'administrator';
  if (isIn(settings.VTS_UPLOADERS)) return 'uploader';
  return isIn(settings.VTS_VIEWERS) ? 'viewer' : undefined;
}
