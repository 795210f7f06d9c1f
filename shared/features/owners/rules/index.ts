import type { Caller } from '../../../model/caller';
import { matcherOf } from '../../../model/wildcard';

export interface Assignment {
  cluster: string;
  owner: string;
  by: string;
  /** ISO text. */
  at: string;
}

/** Each part is stored as it is. */
export interface Ownership {
  rules: { module: string; case?: string; owner: string }[];
  contacts: { name: string; addresses: string[] }[];
  /** Oldest first. */
  assignments: Assignment[];
}

export interface ModuleOwners {
  of(failure: { name: string; cluster?: string }): string | undefined;
  /** All to whom the rules can give a case of the module. */
  candidates: string[];
}

export type OwnerFinder = (module: string) => ModuleOwners;

/** An assignment by hand comes first, and then the last rule that matches. */
export function ownerFinder({ rules, assignments }: Ownership): OwnerFinder {
  const assigned = new Map(assignments.map(({ cluster, owner }) => [cluster, owner]));
  const lastFirst = rules
    .map((rule) => ({ ...rule, hasModule: matcherOf(rule.module), hasCase: matcherOf(rule.case) }))
    .reverse();
  function ownersOf(module: string): ModuleOwners {
    const own = lastFirst.filter(({ hasModule }) => hasModule(module));
    const forEveryCase = own.findIndex((rule) => (rule.case ?? '*') === '*');
    if (forEveryCase >= 0) own.length = forEveryCase + 1;
    return {
      of: ({ name, cluster = '' }) => assigned.get(cluster) ?? own.find(({ hasCase }) => hasCase(name))?.owner,
      candidates: own.map(({ owner }) => owner),
    };
  }
  const known = new Map<string, ModuleOwners>();
  return (module) => known.get(module) ?? known.set(module, ownersOf(module)).get(module)!;
}

export function ownerNames({ rules, contacts, assignments }: Ownership): string[] {
  const names = [...[...rules, ...assignments].map(({ owner }) => owner), ...contacts.map(({ name }) => name)];
  return [...new Set(names)].sort();
}

/** A caller is the owner that has their name or address as its name, and each that has their address among its own. */
export function isOwnerOf(
  { contacts }: Ownership,
  caller: Pick<Caller, 'name' | 'email'>,
): (owner?: string) => boolean {
  const email = caller.email?.toLowerCase();
  const teams = contacts.filter(({ addresses }) => email && addresses.includes(email)).map(({ name }) => name);
  return (owner) =>
    owner !== undefined && (teams.includes(owner) || [email, caller.name.toLowerCase()].includes(owner.toLowerCase()));
}
