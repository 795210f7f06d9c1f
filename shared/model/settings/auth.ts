import { z } from 'zod';

/** Values with commas or spaces between them. */
function listOf(value: z.ZodType<string, string>) {
  return z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(value))
    .default([]);
}

const Accounts = listOf(
  z
    .string()
    .toLowerCase()
    .regex(/^[^@:*]*@[^@:*]+$/, 'Expected an address such as qa@example.com, or a whole domain such as @example.com'),
);

export const AuthSettings = z.object({
  /** Requires sign-in on loopback too. So does any setting that says who is let in. */
  VTS_REQUIRE_SIGN_IN: z.stringbool().default(false),
  /** The company's OpenID Connect provider, and this server's registration there. */
  VTS_OIDC_ISSUER: z
    .url()
    .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1)([:/]|$))/, 'expected an https:// address')
    .optional(),
  VTS_OIDC_CLIENT_ID: z.string().optional(),
  VTS_OIDC_CLIENT_SECRET: z.string().optional(),
  VTS_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  /** Whom someone without a role should ask for one: a name, an address or a link. */
  VTS_ACCESS_CONTACT: z.string().optional(),
  /** Hosts of the server's own network that the webhooks and sources of all projects may reach, as `HOST` or `HOST:PORT`. */
  VTS_INTERNAL_HOSTS: listOf(z.string().toLowerCase()),
  /** The `client_id` in the key file of each service account whose access tokens VTS hosts send. They are uploaders. */
  VTS_HOST_CLIENT_IDS: listOf(z.string()),
  /** `/projects/NUMBER/locations/REGION/services/NAME`, on the service behind IAP. */
  VTS_IAP_AUDIENCE: z.string().startsWith('/projects/').optional(),
  /** What a Google ID token must be made out to, usually this server's address. Without any, none is accepted. */
  VTS_ID_TOKEN_AUDIENCES: listOf(z.string()),
  /** Roles in the project `default`, of people or services that come through IAP, OpenID Connect or an ID token. */
  VTS_ADMINISTRATORS: Accounts,
  VTS_UPLOADERS: Accounts,
  VTS_VIEWERS: Accounts,
  /** Google's own addresses, which only tests replace. */
  VTS_TOKENINFO_URL: z.url().default('https://oauth2.googleapis.com/tokeninfo'),
  VTS_ID_TOKEN_KEYS_URL: z.url().default('https://www.googleapis.com/oauth2/v3/certs'),
  VTS_IAP_KEYS_URL: z.url().default('https://www.gstatic.com/iap/verify/public_key-jwk'),
});
export type AuthSettings = z.infer<typeof AuthSettings>;
