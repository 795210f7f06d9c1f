import { highestOf, type Caller, type Role } from '../model/caller';
import { Problem } from '../model/errors';
import type { Ports } from '../platform/ports';
import { allPeople, changeRoles, getRoles, type Account, type Roles } from './store';

/** The caller is known, and has no role here. It says the same of a project that does not exist. */
export class NoRole extends Problem {
  constructor(readonly account: Account) {
    super(403, `${account.email} has no role here. Ask an administrator to add that address under Settings, Access.`);
  }
}

/** No stored role can change this, so it is the way back in for a lab that has shut itself out. */
function isNamedAdministrator({ settings, project }: Ports, { email }: Account): boolean {
  return !project && settings.VTS_ADMINISTRATORS.includes(email);
}

/** The highest role that the address, its domain or a group has. The server's settings count in `default` alone. */
export function roleUnder({ grants, isIapClosed }: Roles, ports: Ports, account: Account): Role | undefined {
  const { settings, project } = ports;
  const { email, domain, groups } = account;
  if (isNamedAdministrator(ports, account)) return 'administrator';
  if (grants.some(({ who, role }) => who === email && role === 'none')) return undefined;
  const names = new Set([email, domain && `@${domain}`, ...groups.map((group) => `group:${group}`)]);
  const roles = grants.filter(({ who }) => names.has(who)).map(({ role }) => role);
  if (project) return highestOf(roles);
  const isIn = (listed: string[]) => listed.some((who) => names.has(who));
  if (isIn(settings.VTS_ADMINISTRATORS)) roles.push('administrator');
  if (isIn(settings.VTS_UPLOADERS)) roles.push('uploader');
  if (isIn(settings.VTS_VIEWERS) || (account.isAdmittedByIap && !isIapClosed)) roles.push('viewer');
  return highestOf(roles);
}

/** It is looked up for each request, so a change of roles holds at once. */
export async function roleOf(ports: Ports, account: Account): Promise<Pick<Caller, 'role' | 'runsLab'> | undefined> {
  const lookUp = async (where: Ports) =>
    isNamedAdministrator(where, account) ? 'administrator' : roleUnder(await getRoles(where.entities), where, account);
  const [role, inLab] = await Promise.all([lookUp(ports), ports.project && lookUp(ports.project.lab)]);
  return inLab === 'administrator' ? { role: inLab, runsLab: true } : role && { role };
}

export async function admit(ports: Ports, account: Account, id = `email:${account.email}`): Promise<Caller> {
  const role = await roleOf(ports, account);
  if (!role) throw new NoRole(account);
  return { id, name: account.name, email: account.email, ...role };
}

/** IAP is about to admit another project's people too. Those who have come so far are listed, and keep their role. */
export async function stopAdmittingAllOfIap(lab: Ports): Promise<void> {
  if ((await getRoles(lab.entities)).isIapClosed) return;
  const people = await allPeople(lab.entities);
  await changeRoles(lab.entities, (open) => {
    const closed = { ...open, isIapClosed: true };
    const losing = people.filter((person) => roleUnder(open, lab, person) && !roleUnder(closed, lab, person));
    return {
      ...closed,
      grants: [...open.grants, ...losing.map(({ email }) => ({ who: email, role: 'viewer' as const }))],
    };
  });
}
