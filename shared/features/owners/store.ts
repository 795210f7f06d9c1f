import { Problem } from '../../model/errors';
import type { Entities, EntityReader } from '../../platform/entities';
import { Kind } from '../../storage/kind';
import type { Ownership } from './rules';

type Part = keyof Ownership;

/** An entity for each part, so that a script that puts the rules undoes nobody's assignment. */
const PARTS = new Kind<Part, { items: unknown[] }>('Ownership', (part) => [part]);
const MAX_PART_BYTES = 900_000;

export async function readOwnership(reader: EntityReader): Promise<Ownership> {
  const parts = await PARTS.getEach(reader, ['rules', 'contacts', 'assignments']);
  const [rules, contacts, assignments] = parts.map((part) => part?.items ?? []);
  return { rules, contacts, assignments } as Ownership;
}

export function changeOwnership<Name extends Part>(
  entities: Entities,
  part: Name,
  change: (items: Ownership[Name]) => Ownership[Name],
): Promise<void> {
  return entities.transact(async (transaction) => {
    const items = change(((await PARTS.get(transaction, part))?.items ?? []) as Ownership[Name]);
    if (Buffer.byteLength(JSON.stringify(items)) > MAX_PART_BYTES)
      throw new Problem(400, `The owners' ${part} would take more than ${MAX_PART_BYTES / 1000} KB.`);
    transaction.put([PARTS.entity(part, { items })]);
  });
}
