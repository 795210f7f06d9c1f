import type { Measure } from '../../../model/measurements';
import { refOf } from '../store/measured-test';
import { addSegment, readColumns, RUNS_IN_SEGMENT, type Column, type Segment } from '../store/segments';
import { readRunSamples } from '../store/series';
import type { TrackUpdate } from './update';

export interface History {
  segments: Segment[];
  /** The series that gained or lost a run, by ID. Those that gained one have their measure. */
  touched: Map<string, Measure | undefined>;
  /** The IDs of the runs that were added. */
  added: Set<string>;
}

/** Takes the removed runs out of the segments and appends the new ones. Undefined if there were neither. */
export async function updateHistory(
  update: TrackUpdate,
  stored: readonly Segment[],
  suffix: string,
): Promise<History | undefined> {
  const known = new Set(stored.flatMap(({ runs }) => runs.map(({ id }) => id)));
  const fresh = update.added.filter(
    ({ id, measurements }) => measurements?.points && (!known.has(id) || update.removed.has(id)),
  );
  if (fresh.length === 0 && ![...update.removed].some((id) => known.has(id))) return undefined;

  const { entities } = update.services;
  const history: History = { segments: [], touched: new Map(), added: new Set(fresh.map(({ id }) => id)) };
  const store = async (columns: Column[]) => {
    if (columns.length > 0) history.segments.push(addSegment(update.blocks, columns));
    await update.blocks.drain();
  };
  let open: Column[] = [];
  for (const segment of stored) {
    const takesMore = segment === stored.at(-1) && segment.runs.length < RUNS_IN_SEGMENT && fresh.length > 0;
    if (takesMore) open = await keptColumns(update, segment, history);
    else if (segment.runs.some(({ id }) => update.removed.has(id)))
      await store(await keptColumns(update, segment, history));
    else history.segments.push(segment);
  }
  // Runs that are near in time share a segment, so that the newest builds are read from few.
  fresh.sort((a, b) => a.startedAt - b.startedAt);
  while (fresh.length > 0) {
    const runs = fresh.splice(0, RUNS_IN_SEGMENT - open.length);
    for (const [at, samples] of (await readRunSamples(entities, runs, suffix)).entries()) {
      for (const { id, measure } of samples) history.touched.set(id, measure);
      const cells = new Map(samples.map(({ id, measure, spread }) => [id, { spread, mode: measure.regressionMode }]));
      open.push({ run: refOf(runs[at]!), cells });
    }
    await store(open);
    open = [];
  }
  return history;
}

async function keptColumns(
  { services, removed }: TrackUpdate,
  segment: Segment,
  { touched }: History,
): Promise<Column[]> {
  const columns = await readColumns(services.entities, segment);
  for (const { run, cells } of columns)
    if (removed.has(run.id)) for (const id of cells.keys()) touched.set(id, undefined);
  return columns.filter(({ run }) => !removed.has(run.id));
}
