// What is known of a product's devices. It is stored, so a change here needs a migration.
import { groupBy } from '../../../model/lists';
import { variantKey, type Variant } from '../../../model/run';
import { isBeyondChance, type Lead } from './suspicion';

/** A module on one variant. */
export interface Cell {
  module: string;
  variant: Variant;
}

/** A lead that several cases share. */
export interface CasesLead extends Lead {
  cases: string[];
  /** Where they lie in each run of `runIds`. */
  positions: number[][];
  host: string;
}

/** A cell that any new run could make or unmake a lead in. */
export interface WatchedCell extends Cell {
  flakyCount: number;
  leads: CasesLead[];
}

export interface Accusation {
  serial: string;
  sinceMs: number;
  notification: { module: string; id: string };
}

export interface Review {
  cells: WatchedCell[];
  suspects: Accusation[];
}

export type Finding = Cell & CasesLead;

export function cellKey({ module, variant }: Cell): string {
  return variantKey(variant) + module;
}

/**
 * The findings against each suspect device, the strongest first. One of the `accused` stays suspect for as long as it
 * has any lead, so that it is not told of anew each time that the count of flaky cases moves.
 */
export function findingsBySuspect(cells: readonly WatchedCell[], accused: readonly string[]): Map<string, Finding[]> {
  const flakyCount = cells.reduce((sum, cell) => sum + cell.flakyCount, 0);
  const findings = cells
    .flatMap(({ module, variant, leads }) => leads.map((lead) => ({ module, variant, ...lead })))
    .sort((left, right) => left.chance - right.chance);
  const bySerial = [...groupBy(findings, ({ serial }) => serial)];
  return new Map(bySerial.filter(([serial, [best]]) => accused.includes(serial) || isBeyondChance(best!, flakyCount)));
}

/** A case counts once, on however many variants it fails. */
export function countCases(findings: readonly Finding[]): number {
  return new Set(findings.flatMap(({ module, cases }) => cases.map((name) => `${module}\0${name}`))).size;
}

/** The failures that these findings put down to devices, by run. */
export function faultsOf(findings: readonly Finding[]): { module: string; id: string; positions: number[] }[] {
  const faults = findings.flatMap(({ module, runIds, positions }) =>
    runIds.map((id, at) => ({ module, id, positions: positions[at]! })),
  );
  return [...groupBy(faults, ({ module, id }) => id + module).values()].map((ofRun) => ({
    ...ofRun[0]!,
    positions: ofRun.flatMap(({ positions }) => positions),
  }));
}
