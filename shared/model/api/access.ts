import { z } from 'zod';
import { Caller, Role } from '../caller';
import { endpoint, pageOf, PageQuery } from './endpoint';
import { Project } from './projects';

export const SignInMethod = z
  .enum(['none', 'token', 'iap', 'oidc'])
  .describe(
    '`none`: the caller is the local administrator. `token`: with a personal token. `iap`: through Google. `oidc`: with a company account, or a token.',
  );
export type SignInMethod = z.infer<typeof SignInMethod>;

export const Session = z.object({
  caller: Caller.optional().describe('Absent until the caller signs in'),
  signIn: SignInMethod,
  hasEnded: z.boolean().optional().describe("The caller's cookie is of a session that has ended"),
  visitor: z
    .object({ email: z.string(), contact: z.string().optional(), projects: z.array(Project) })
    .optional()
    .describe('Someone who has signed in and has no role here, whom to ask for one, and where they have one'),
  apiUrl: z.string().optional().describe('Where to send a token, if not to this address'),
});
export type Session = z.infer<typeof Session>;

export const getSession = endpoint({
  method: 'get',
  path: '/api/v1/session',
  summary: 'Say who the caller is, and how people sign in here',
  role: 'anyone',
  response: Session,
});

export const signIn = endpoint({
  method: 'post',
  path: '/api/v1/session',
  summary: 'Exchange a personal token for a cookie',
  role: 'anyone',
  body: z.strictObject({ token: z.string().trim().min(1) }),
  response: Session,
});

export const signOut = endpoint({
  method: 'delete',
  path: '/api/v1/session',
  summary: "End the session of the caller's cookie",
  role: 'anyone',
});

/** Why a sign-in with a company account failed. The page that it returns to is told in its parameter `signInError`. */
export type SignInError = 'state' | 'refused' | 'provider' | 'email';

export const beginSignIn = endpoint({
  method: 'get',
  path: '/api/v1/session/begin',
  summary: "Send a browser to the company's sign-in",
  role: 'anyone',
  query: z.strictObject({ next: z.string().max(2500).catch('/').describe('The path of the page to return to') }),
  response: 'text/html',
  status: 302,
});

export const finishSignIn = endpoint({
  method: 'get',
  path: '/api/v1/session/callback',
  summary: "Take a browser back from the company's sign-in",
  role: 'anyone',
  response: 'text/html',
  status: 302,
});

export const NewToken = z.strictObject({
  name: z.string().trim().min(1).max(200).describe('The host, job or person that will hold it'),
  role: Role.default('uploader'),
  email: z
    .email({ pattern: z.regexes.html5Email })
    .max(254)
    .toLowerCase()
    .optional()
    .describe("A person's address, for mail. Tokens with the same address share their favourites."),
  expiresInDays: z.int().min(1).max(3650).optional().describe('Without it, the token lasts until it is revoked'),
});
export type NewToken = z.infer<typeof NewToken>;

export const Token = z.object({
  id: z.string(),
  name: z.string(),
  role: Role,
  email: z.string().optional(),
  createdAt: z.iso.datetime(),
  createdBy: z.string(),
  expiresAt: z.iso.datetime().optional(),
});
export type Token = z.infer<typeof Token>;

export const CreatedToken = Token.extend({ token: z.string().describe('The secret. It is never shown again.') });
export type CreatedToken = z.infer<typeof CreatedToken>;

export const listTokens = endpoint({
  method: 'get',
  path: '/api/v1/tokens',
  summary: 'List the API tokens, without their secrets',
  role: 'administrator',
  query: PageQuery,
  response: pageOf(Token),
});

export const createToken = endpoint({
  method: 'post',
  path: '/api/v1/tokens',
  summary: 'Create an API token for a host, a script or a person',
  role: 'administrator',
  body: NewToken,
  response: CreatedToken,
  status: 201,
});

export const revokeToken = endpoint({
  method: 'delete',
  path: '/api/v1/tokens/:id',
  summary: 'Revoke an API token, and end the sessions that were begun with it',
  role: 'administrator',
});

const WHO = /^(group:.+|client:\S+|[^@\s:*,;<>]*@[^@\s:*,;<>]+)$/;

export const Grant = z
  .strictObject({
    who: z
      .string()
      .trim()
      .max(300)
      .regex(WHO, 'expected qa@example.com, @example.com, group:NAME or client:ID')
      .overwrite((who) => (who.includes(':') ? who : who.toLowerCase()))
      .describe("An address, `@DOMAIN`, `group:NAME`, or `client:ID` for a VTS host's service account"),
    role: z.enum([...Role.options, 'none']).describe('`none` keeps an address out, whatever its domain and groups'),
  })
  .refine(({ who, role }) => role !== 'none' || /^[^@:]+@/.test(who), {
    path: ['role'],
    error: 'none is for one address',
  })
  .refine(({ who, role }) => role === 'uploader' || !who.startsWith('client:'), {
    path: ['role'],
    error: 'a host is an uploader',
  });
export type Grant = z.infer<typeof Grant>;

const Grants = z.object({ items: z.array(Grant) });

export const listGrants = endpoint({
  method: 'get',
  path: '/api/v1/roles',
  summary: 'List the groups and addresses that have a role',
  role: 'administrator',
  response: Grants,
});

export const putGrant = endpoint({
  method: 'put',
  path: '/api/v1/roles',
  summary: 'Give a role to a group or an address, in place of any that it had',
  role: 'administrator',
  body: Grant,
  response: Grants,
});

export const deleteGrant = endpoint({
  method: 'delete',
  path: '/api/v1/roles/:who',
  summary: 'Take a group or an address off the list of roles',
  role: 'administrator',
});

export const Person = z.object({
  email: z.string(),
  name: z.string(),
  role: Role.optional().describe('The highest, by sign-in or by token. Absent for someone who has none in `default`.'),
  signedInAt: z.iso.datetime().optional().describe('With a company account, or through Google'),
  tokens: z.int().describe('How many valid tokens have their address'),
});
export type Person = z.infer<typeof Person>;

export const listPeople = endpoint({
  method: 'get',
  path: '/api/v1/people',
  summary: 'List the people who have access',
  role: 'administrator',
  query: PageQuery,
  response: pageOf(Person),
});

export const endAccess = endpoint({
  method: 'delete',
  path: '/api/v1/people/:email',
  summary: "End a person's access and mail: revoke their tokens, and give their address the role `none`",
  role: 'administrator',
});
