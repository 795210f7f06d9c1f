import { isValid } from '../../auth/api-tokens';
import { roleUnder } from '../../auth/roles';
import { allPeople, allTokens, changeRoles, getRoles, type ApiToken, type Roles } from '../../auth/store';
import type { Grant, Person } from '../../model/api/access';
import { highestOf, type Caller } from '../../model/caller';
import { Problem } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { groupBy } from '../../model/lists';
import { labOf } from '../../platform/ports';
import type { Services } from '../../storage/services';
import { revokeToken } from './revoke';

async function readAccess(services: Services) {
  const { entities, now } = services;
  const [roles, tokens, people] = await Promise.all([
    getRoles(entities),
    allTokens(entities),
    allPeople(labOf(services).entities),
  ]);
  return { roles, people, tokens: tokens.filter((token) => isValid(token, now())) };
}

/** In order of address. Only the lab's administrators, in `default`, also see those who have no role. */
export async function listPeople(services: Services): Promise<Person[]> {
  const { roles, people, tokens } = await readAccess(services);
  const lab = labOf(services);
  const rolesInLab = services.project && (await getRoles(lab.entities));
  const found = new Map<string, Person>();
  for (const person of people) {
    // A project cannot end the access of the lab's administrators, so it is not offered that.
    if (rolesInLab && roleUnder(rolesInLab, lab, person) === 'administrator') continue;
    const { email, name, signedInAtMs } = person;
    const role = roleUnder(roles, services, person);
    if (role || !services.project)
      found.set(email, { email, name, role, signedInAt: new Date(signedInAtMs).toISOString(), tokens: 0 });
  }
  for (const [email, held] of groupBy(tokens, (token) => token.email ?? '')) {
    const known = found.get(email);
    const role = highestOf([known?.role, ...held.map((token) => token.role)]);
    if (email) found.set(email, { email, name: held[0]!.name, ...known, role, tokens: held.length });
  }
  return [...found.values()].sort((one, other) => one.email.localeCompare(other.email));
}

interface Change {
  roles?(before: Roles): Roles;
  revokes?(token: ApiToken): boolean;
}

/** A role counts only once someone has signed in with it, since it may name a group or an address that is misspelt. */
export async function keepAnAdministrator(services: Services, caller: Caller, change: Change): Promise<void> {
  // Neither depends on what is listed here.
  if (caller.runsLab || caller.id === 'local') return;
  const { roles, people, tokens } = await readAccess(services);
  const after = change.roles?.(roles) ?? roles;
  if (tokens.some((token) => token.role === 'administrator' && !change.revokes?.(token))) return;
  if (people.some((person) => roleUnder(after, services, person) === 'administrator')) return;
  throw new Problem(
    409,
    'That would leave no administrator. First give the role to someone else who has signed in, or to another token.',
  );
}

/** Without a role, takes `who` off the list. */
function withGrant(who: string, role?: Grant['role']): (roles: Roles) => Roles {
  return (roles) => {
    const grants = [...roles.grants.filter((grant) => grant.who !== who), ...(role ? [{ who, role }] : [])];
    if (grants.length > Math.max(LIMITS.grants, roles.grants.length)) {
      throw new Problem(409, `The list of roles is full, at ${LIMITS.grants}. Give roles to groups or domains.`);
    }
    return { ...roles, grants: grants.sort((one, other) => one.who.localeCompare(other.who)) };
  };
}

export async function setRole(services: Services, caller: Caller, who: string, role?: Grant['role']): Promise<Grant[]> {
  if (role === 'none' && !services.project && services.settings.VTS_ADMINISTRATORS.includes(who)) {
    throw new Problem(409, `${who} is in VTS_ADMINISTRATORS. Take the address out of that setting first.`);
  }
  if (role && who.startsWith('client:') && !services.project) {
    throw new Problem(400, 'The hosts that upload to this address are listed in VTS_HOST_CLIENT_IDS.');
  }
  const revokes = (token: ApiToken) => role === 'none' && token.email === who;
  await keepAnAdministrator(services, caller, { roles: withGrant(who, role), revokes });
  const { grants } = await changeRoles(services.entities, withGrant(who, role));
  if (role === 'none') for (const { id } of await allTokens(services.entities, who)) await revokeToken(services, id);
  services.log.info({ who, role, by: caller.id }, 'role changed');
  return grants;
}
