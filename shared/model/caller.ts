import { z } from 'zod';

export const Role = z.enum(['viewer', 'triager', 'uploader', 'administrator']);
export type Role = z.infer<typeof Role>;

export const Caller = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().optional(),
  role: Role,
  tokenId: z.string().optional().describe('The API token that is in use, in a header or through a session'),
  runsLab: z.boolean().optional().describe('Outside `default`: the caller is here as an administrator of `default`'),
});
export type Caller = z.infer<typeof Caller>;

/** Each role may do all that the one before it may. */
export function holdsRole(caller: Caller, role: Role): boolean {
  return Role.options.indexOf(caller.role) >= Role.options.indexOf(role);
}

export function highestOf(roles: readonly (string | undefined)[]): Role | undefined {
  return Role.options.findLast((role) => roles.includes(role));
}

/** What favourites are kept under. It is a person's address, however they sign in. */
export function userIdOf({ id, email }: Pick<Caller, 'id' | 'email'>): string {
  return email ? `email:${email.toLowerCase()}` : id;
}
