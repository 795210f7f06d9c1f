import type { ChangedProject, Failure, Range } from '../../model/api/changes';
import { Problem } from '../../model/errors';
import { compareText } from '../../model/lists';
import { quote } from '../../model/wording';
import type { EntityStore } from '../../storage/entity-store';
import type { Services } from '../../storage/services';
import { MESSAGES, RunCases, TRACES } from '../cases';
import { crashesOf } from '../evidence';
import { requireRun } from '../runs';
import { readProjects, uploadsWithSources, type StoredUpload } from '../uploads';
import { byMention, changesBetween, logUrlOf, type Change } from './rules/projects';

export function buildsOf({ base, head }: Range): [string, string] {
  return [base.slice('build:'.length), head.slice('build:'.length)];
}

export function isOfLine({ parameters }: StoredUpload, range: Pick<Range, 'branch' | 'target'>): boolean {
  return (['branch', 'target'] as const).every(
    (part) => !range[part] || (parameters[part] ?? range[part]) === range[part],
  );
}

/** Of the base and the head: each one's manifest that came last, or else its commit. */
export async function findSources(entities: EntityStore, range: Range) {
  const found = await Promise.all(buildsOf(range).map((build) => uploadsWithSources(entities, build)));
  const sides = found.map((uploads) =>
    uploads
      .filter((upload) => isOfLine(upload, range))
      .sort((left, right) => compareText(right.receivedAt, left.receivedAt))
      .map(({ sources }) => sources!),
  );
  // A manifest cannot be compared with a lone commit.
  const ofKinds = [true, false].map((kind) => sides.map((side) => side.find(({ isManifest }) => isManifest === kind)));
  return ofKinds.find((pair) => pair.every(Boolean)) ?? ofKinds.find((pair) => pair.some(Boolean)) ?? ofKinds[0]!;
}

export async function readChanges(entities: EntityStore, range: Range): Promise<Change[]> {
  const [base, head] = await findSources(entities, range);
  if (!base || !head) {
    const build = quote(buildsOf(range)[base ? 1 : 0]);
    throw new Problem(404, `The build ${build} has no manifest or commit to compare. Upload one with its build's ID.`);
  }
  return changesBetween(await readProjects(entities, base), await readProjects(entities, head));
}

export async function requireFailure(entities: EntityStore, { module, run, name }: Failure) {
  if ([module, run, name].every((part) => part === undefined)) return undefined;
  if (!module || !run || !name) throw new Problem(400, 'A failure is named by `module`, `run` and `name` together.');
  return { run: await requireRun(entities, module, run), name };
}

async function textOfFailure(entities: EntityStore, query: Failure): Promise<string> {
  const failure = await requireFailure(entities, query);
  if (!failure) return '';
  const cases = new RunCases(entities, failure.run.cases);
  const position = await cases.positionOf(failure.name);
  const [details] = await cases.detailsAt(position === undefined ? [] : [position], [MESSAGES, TRACES]);
  const crashes = (await crashesOf(entities, failure.run, failure.name)).filter(({ isBackground }) => !isBackground);
  return [...crashes.flatMap(({ summary, frames }) => [summary, ...frames]), details?.message, details?.trace].join(
    '\n',
  );
}

export async function listProjects(
  { entities, settings }: Services,
  query: Range & Failure,
): Promise<ChangedProject[]> {
  const [changes, text] = await Promise.all([readChanges(entities, query), textOfFailure(entities, query)]);
  return byMention(changes, text).map((change) => {
    const { path, name, from, to, mentioned } = change;
    return { path, name, from, to, mentioned, logUrl: logUrlOf(change, settings.VTS_SOURCE) };
  });
}
