// Each benchmark's tables are one section of the results, and its targets are rows of the overview.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { markdownTable, type Report } from './report';

const OVERVIEW = 'docs/benchmarks.md';
const RESULTS = 'docs/benchmark-results.md';
const TARGETS = /(?<=<!-- targets -->).*(?=<!-- \/targets -->)/s;

type Edit = (page: string, report: Report, order: readonly string[]) => string;

function sortedBy(order: readonly string[], texts: string[], nameOf: (text: string) => string): string[] {
  return texts.sort((one, other) => order.indexOf(nameOf(one)) - order.indexOf(nameOf(other)));
}

const withTables: Edit = (page, { name, markdown, hasTables }, order) => {
  // A benchmark that stopped before its first table leaves the last figures, which say when they were measured.
  if (!hasTables) return page;
  const [preface, ...sections] = page.split(/^## /m);
  const nameOf = (section: string) => section.split('\n')[0]!;
  const all = [...sections.filter((section) => nameOf(section) !== name), `${name}\n\n${markdown}`];
  return [preface, ...sortedBy(order, all, nameOf)].join('\n\n## ');
};

const withTargets: Edit = (page, { name, targets, commit }, order) => {
  if (targets.length === 0) return page;
  assert.match(page, TARGETS, `${OVERVIEW} has no place for the targets.`);
  const [heading, rule, ...fresh] = markdownTable(targets.map((row) => ({ ...row, Commit: commit }))).split('\n');
  const nameOf = (row: string) => row.split('`')[1]!;
  return page.replace(TARGETS, (table) => {
    const old = table.trim().split('\n').slice(2);
    const rows = sortedBy(order, [...old.filter((row) => nameOf(row) !== name), ...fresh], nameOf);
    return `\n\n${[heading, rule, ...rows].join('\n')}\n\n`;
  });
};

/** What other benchmarks wrote stays. `order` has the names of them all. */
export async function writeIntoPages(report: Report, order: readonly string[]): Promise<void> {
  for (const [path, edit] of Object.entries({ [RESULTS]: withTables, [OVERVIEW]: withTargets })) {
    const page = edit(await readFile(path, 'utf8'), report, order);
    await writeFile(path, await format(page, { ...(await resolveConfig(path)), filepath: path }));
  }
}
