import { z } from 'zod';
import { LIMITS } from '../limits';
import { endpoint } from './endpoint';

const MAX_RULES = 5000;
/** They are stored together, in one entity. */
const MAX_RULES_BYTES = 800_000;

export const OwnerName = z.string().trim().min(1).max(100).describe("A team's name, or a person's name or address");

const pattern = (maxLength: number) => z.string().trim().min(1).max(maxLength);

export const OwnerRule = z.strictObject({
  module: pattern(2 * LIMITS.moduleNameBytes),
  case: pattern(2 * LIMITS.caseNameBytes).optional(),
  owner: OwnerName,
});
export type OwnerRule = z.infer<typeof OwnerRule>;

const Rules = z
  .array(OwnerRule)
  .max(MAX_RULES)
  .refine(
    (rules) => new TextEncoder().encode(JSON.stringify(rules)).length <= MAX_RULES_BYTES,
    `expected at most ${MAX_RULES_BYTES / 1000} KB of rules`,
  )
  .describe('`*` stands for any text. The last rule that matches wins.');

const Addresses = z.array(z.email().max(254)).max(50).describe("They are mailed the owner's breakages");

export const Owners = z.object({
  rules: Rules,
  owners: z.array(z.object({ name: z.string(), addresses: Addresses })).describe('All who are named anywhere'),
});
export type Owners = z.infer<typeof Owners>;

export const getOwners = endpoint({
  method: 'get',
  path: '/api/v1/owners',
  summary: 'Get the rules that say who owns which modules and cases, and the owners',
  role: 'viewer',
  response: Owners,
});

export const putOwners = endpoint({
  method: 'put',
  path: '/api/v1/owners',
  summary: 'Replace the rules. Addresses, and clusters that were assigned by hand, stay.',
  role: 'triager',
  body: z.strictObject({
    rules: Rules,
    owners: z.unknown().optional().describe('Ignored, so that an answer can be put back'),
  }),
  response: Owners,
});

export const putOwnerAddresses = endpoint({
  method: 'put',
  path: '/api/v1/owners/:name/addresses',
  summary: "Replace an owner's mail addresses",
  role: 'administrator',
  body: z.strictObject({ addresses: Addresses }),
});

export const ClusterId = z.string().regex(/^[\da-f]{16}$/, "expected a cluster's ID");

export const assignClusters = endpoint({
  method: 'post',
  path: '/api/v1/assignments',
  summary: 'Give clusters an owner, whatever the rules say. A null owner leaves them to the rules again.',
  role: 'triager',
  body: z.strictObject({ clusters: z.array(ClusterId).min(1).max(LIMITS.pageItems), owner: OwnerName.nullable() }),
});
