import { acrossAbis } from '../../shared/model/abis';
import type { Variant } from '../../shared/model/run';
import type { Change, ChangeCounts, ChangedCase } from '../../shared/model/api/compare';
import type { PerformanceDifference } from '../../shared/model/measurements';
import { quoted, quotedVariant, type Phrase, type Section } from './document';

export const CHANGE_TITLES: Record<Change, string> = {
  newlyFailing: 'Newly failing',
  fixed: 'Fixed',
  stillFailing: 'Still failing',
  added: 'Added',
  missing: 'Missing',
};

export function describeCounts(counts: ChangeCounts): string {
  const parts = Object.entries(CHANGE_TITLES).map(
    ([change, title]) => `${counts[change as Change].toLocaleString('en')} ${title.toLowerCase()}`,
  );
  return `Cases: ${parts.join(', ')}.`;
}

/** A case is one line, on however many ABIs. */
export function sectionOfCases<Item extends Variant & { module?: string; case: string }>(
  title: string,
  { count, items }: { count: number; items: Item[] },
  describe: (item: Item) => Phrase,
  differenceOf: (item: Item) => string | undefined = () => '',
): Section {
  const rows = acrossAbis(items, (item) => JSON.stringify([item.module, item.case, differenceOf(item)]));
  return { title, count, listed: items.length, items: rows.map(describe) };
}

export function describeCase(item: Pick<ChangedCase, 'module' | 'case' | 'branch' | 'target' | 'abi'>): Phrase {
  return [quoted(item.module), ' ', quoted(item.case), quotedVariant(item)];
}

export function describeFailure(item: ChangedCase): Phrase {
  const [firstLine] = item.message?.trim().split(/\r?\n/, 1) ?? [];
  return [describeCase(item), firstLine ? [': ', quoted(firstLine)] : ''];
}

export function describeDifference(item: PerformanceDifference): Phrase {
  const { module, point, label, options, unit, before, after, percent, direction } = item;
  const [from, to] = [before, after].map((value) => value.toLocaleString('en', { maximumSignificantDigits: 4 }));
  const share = percent === null ? '' : `, ${percent > 0 ? '+' : ''}${percent.toFixed(1)}%`;
  const series = [point, label, ...options].filter(Boolean).join(' ');
  const levels = [`from ${from} to ${to}`, unit ? [' ', quoted(unit)] : ''];
  return [quoted(module), ' ', quoted(series), quotedVariant(item), ': ', levels, ` (${direction}${share})`];
}
