import { demand } from '../grpc-server';
import { demandIndex } from './indexes';
import { checkKey, sizeOfEntity } from './limits';
import type { Table } from './table';
import { indexedValuesOf, placeOfKey, placeOfValue } from './values';

/** The service may end a batch anywhere. These are low enough for ordinary tests to meet. */
const BATCH_RESULTS = 300;
export const ANSWER_BYTES = 4_000_000;

const COMPARISONS = {
  EQUAL: (value: string, bound: string) => value === bound,
  GREATER_THAN: (value: string, bound: string) => value > bound,
  GREATER_THAN_OR_EQUAL: (value: string, bound: string) => value >= bound,
  LESS_THAN: (value: string, bound: string) => value < bound,
  LESS_THAN_OR_EQUAL: (value: string, bound: string) => value <= bound,
  HAS_ANCESTOR: (value: string, bound: string) => value.startsWith(bound),
};

function flatten(filter) {
  if (!filter) return [];
  if (filter.compositeFilter?.op === 'AND') return filter.compositeFilter.filters.flatMap(flatten);
  const { op, property, value } = filter.propertyFilter ?? {};
  demand(op in COMPARISONS, 'The stand-in lacks this filter.', 'UNIMPLEMENTED');
  if (value.keyValue) checkKey(value.keyValue);
  return [{ op, property, value, bound: placeOfValue(value) }];
}

function passes(entity, { op, property, bound }): boolean {
  return indexedValuesOf(entity, property.name).some((value) => COMPARISONS[op](placeOfValue(value), bound));
}

/** Each with its position in the order, which is also its cursor. */
function* candidates(table: Table, filters, sortedBy: string, cursor: string) {
  const keyBound = (op: string) => {
    const filter = filters.find((filter) => filter.op === op && filter.property.name === '__key__');
    return filter ? placeOfKey(filter.value.keyValue) : '';
  };
  if (sortedBy === '__key__') {
    for (const entity of table.scan(keyBound('HAS_ANCESTOR'), cursor || keyBound('GREATER_THAN'))) {
      yield { entity, position: placeOfKey(entity.key) };
    }
    return;
  }
  const positioned = [...table.scan(keyBound('HAS_ANCESTOR'))].flatMap((entity) => {
    const [lowest] = indexedValuesOf(entity, sortedBy).map(placeOfValue).sort();
    return lowest ? [{ entity, position: `${lowest}\0\0${placeOfKey(entity.key)}` }] : [];
  });
  yield* positioned.sort((left, right) => (left.position < right.position ? -1 : 1));
}

/** A projection is read from the index: a row for each combination of values, and none if a property has none. */
function project(entity, names: string[]) {
  const rows = names.reduce(
    (rows, name) => rows.flatMap((row) => indexedValuesOf(entity, name).map((value) => ({ ...row, [name]: value }))),
    [{}],
  );
  return rows.map((properties) => ({ key: entity.key, properties }));
}

export function runQuery(table: Table, query, namespace = '') {
  const filters = flatten(query.filter);
  const isForeign = ({ value: { keyValue } }) => keyValue && (keyValue.partitionId?.namespaceId ?? '') !== namespace;
  demand(!filters.some(isForeign), "A key in a filter must be in the query's namespace.");
  const projected = query.projection.map(({ property }) => property.name).filter((name) => name !== '__key__');
  demandIndex({ kind: query.kind[0].name, filters, orders: query.order, projected });
  const isPlain = query.order.length <= 1 && query.order[0]?.direction !== 'DESCENDING' && query.offset === 0;
  demand(isPlain, 'The stand-in sorts by one property, ascending, and has no offsets.', 'UNIMPLEMENTED');

  const entityResultType = query.projection.length === 0 ? 'FULL' : projected.length > 0 ? 'PROJECTION' : 'KEY_ONLY';
  const limit = query.limit?.value ?? Infinity;
  const start = query.startCursor.toString('latin1');
  const entityResults = [];
  let [end, bytes] = [start, 0];
  const batch = (moreResults: string) => ({
    entityResultType,
    entityResults,
    moreResults,
    endCursor: Buffer.from(end, 'latin1'),
  });
  for (const { entity, position } of candidates(table, filters, query.order[0]?.property.name ?? '__key__', start)) {
    if (entityResults.length >= limit) return batch('MORE_RESULTS_AFTER_LIMIT');
    if (position <= start || !filters.every((filter) => passes(entity, filter))) continue;
    for (const row of entityResultType === 'FULL' ? [entity] : project(entity, projected)) {
      entityResults.push({ entity: row });
      bytes += sizeOfEntity(row);
    }
    end = position;
    if (entityResults.length >= BATCH_RESULTS || bytes >= ANSWER_BYTES) return batch('NOT_FINISHED');
  }
  return batch('NO_MORE_RESULTS');
}
