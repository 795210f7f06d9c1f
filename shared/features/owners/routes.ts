import { route, type Route } from '../../http/route';
import * as api from '../../model/api/owners';
import type { EntityReader } from '../../platform/entities';
import { ownerNames } from './rules';
import { changeOwnership, readOwnership } from './store';

/** An assignment outlasts its cluster, which may come back. The oldest make room. */
const ASSIGNMENTS_KEPT = 2000;

async function describeOwners(reader: EntityReader): Promise<api.Owners> {
  const ownership = await readOwnership(reader);
  const addresses = new Map(ownership.contacts.map(({ name, addresses }) => [name, addresses]));
  return {
    rules: ownership.rules.map((rule) => ({ module: rule.module, case: rule.case, owner: rule.owner })),
    owners: ownerNames(ownership).map((name) => ({ name, addresses: addresses.get(name) ?? [] })),
  };
}

export const ownerRoutes: Route[] = [
  route(api.getOwners, (_, { entities }) => describeOwners(entities)),

  route(api.putOwners, async ({ body }, { entities }) => {
    await changeOwnership(entities, 'rules', () => body.rules);
    return describeOwners(entities);
  }),

  route(api.putOwnerAddresses, async ({ params: { name }, body }, { entities }) => {
    const addresses = [...new Set(body.addresses.map((address) => address.toLowerCase()))];
    await changeOwnership(entities, 'contacts', (contacts) => [
      ...contacts.filter((contact) => contact.name !== name),
      ...(addresses.length > 0 ? [{ name, addresses }] : []),
    ]);
    return undefined;
  }),

  route(api.assignClusters, async ({ body: { clusters, owner }, caller }, { entities, now }) => {
    const changed = new Set(clusters);
    const at = new Date(now()).toISOString();
    const added = owner === null ? [] : [...changed].map((cluster) => ({ cluster, owner, by: caller.name, at }));
    await changeOwnership(entities, 'assignments', (assignments) =>
      [...assignments.filter(({ cluster }) => !changed.has(cluster)), ...added].slice(-ASSIGNMENTS_KEPT),
    );
    return undefined;
  }),
];
