import type { HalCoverage } from '../../../model/measurements';

/** One entry for each interface and version, sorted. An API counts once, and one that was called also exists. */
export function mergeHalCoverage(reports: readonly HalCoverage[]): HalCoverage[] {
  const interfaces = new Map<string, { report: HalCoverage; apis: Set<string>; covered: Set<string> }>();
  for (const report of reports) {
    const key = JSON.stringify([report.package, report.version, report.interface]);
    if (!interfaces.has(key)) interfaces.set(key, { report, apis: new Set(), covered: new Set() });
    const { apis, covered } = interfaces.get(key)!;
    for (const api of [...report.apis, ...report.covered]) apis.add(api);
    for (const api of report.covered) covered.add(api);
  }
  return [...interfaces.keys()].sort().map((key) => {
    const { report, apis, covered } = interfaces.get(key)!;
    return { ...report, apis: [...apis].sort(), covered: [...covered].sort() };
  });
}

export function halTotals(merged: readonly HalCoverage[]): { apis: number; covered: number } {
  const sum = (field: 'apis' | 'covered') => merged.reduce((total, entry) => total + entry[field].length, 0);
  return { apis: sum('apis'), covered: sum('covered') };
}
