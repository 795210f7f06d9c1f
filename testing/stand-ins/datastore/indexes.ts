import { readFileSync } from 'node:fs';
import { demand } from '../grpc-server';

interface Index {
  kind: string;
  ancestor: boolean;
  /** All ascending. */
  properties: string[];
}

/** The file from which Terraform makes the composite indexes. */
const DECLARED: Index[] = JSON.parse(readFileSync(new URL('../../../terraform/indexes.json', import.meta.url), 'utf8'));

const distinct = (names: string[]) => [...new Set(names)];
const areSameSet = (left: string[], right: string[]) => String(left.toSorted()) === String(right.toSorted());

/** Refuses a query that neither the built-in indexes nor a declared one can answer. */
export function demandIndex({ kind, filters, orders, projected }) {
  const namesUnder = (test) => distinct(filters.filter(({ op }) => test(op)).map(({ property }) => property.name));
  const hasAncestor = filters.some(({ op }) => op === 'HAS_ANCESTOR');
  const equal = namesUnder((op) => op === 'EQUAL');
  const ranged = namesUnder((op) => /THAN/.test(op));
  const ordered = orders.map(({ property }) => property.name);
  demand(!ranged[0] || !ordered[0] || ranged[0] === ordered[0], 'The inequality must be on the first sort property.');
  demand(!projected.some((name) => equal.includes(name)), 'A property under an equality filter cannot be projected.');

  const descending = orders.filter(({ direction }) => direction === 'DESCENDING').map(({ property }) => property.name);
  // Every index ends in the key, ascending.
  const sorted = distinct([...ranged, ...ordered]).filter((name) => name !== '__key__' || descending.includes(name));
  const others = projected.filter((name) => !sorted.includes(name)).sort();
  const beyondEquality = [...sorted, ...others];
  const isOneProperty = beyondEquality.length === 1 && sorted[0] !== '__key__' && !hasAncestor && equal.length === 0;
  if (beyondEquality.length === 0 || isOneProperty) return;

  const serves = ({ properties, ...index }: Index) =>
    index.kind === kind &&
    index.ancestor === hasAncestor &&
    descending.length === 0 &&
    areSameSet(properties.slice(0, equal.length), equal) &&
    String(properties.slice(equal.length)) === String(beyondEquality);
  const wanted = JSON.stringify({ kind, ancestor: hasAncestor, properties: [...equal, ...beyondEquality] });
  demand(
    DECLARED.some(serves),
    `no matching index found. terraform/indexes.json lacks ${wanted}`,
    'FAILED_PRECONDITION',
  );
}
