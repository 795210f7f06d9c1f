// A runner with two reporters writes its results twice, under paths that need have nothing in common.
import { crc32 } from 'node:zlib';
import { isFailing } from '../model/cases';
import { InvalidUpload } from '../model/errors';
import { idleSink } from './idle-sink';
import { UnpackedBudget } from './input/bytes';
import { type Packed, unpack } from './input/unpack';
import { recognize } from './recognize';
import { SharedRun } from './shared-run';
import { Clock } from './syntax/time';

/** Reporters agree on a test's own title, and not on how they join its file, class and groups to it. */
const TITLE_SEPARATOR = /[#/›]|::|: | > /;

/** The titles of some cases and which of them fail, in no order. */
interface Tally {
  count: number;
  sum: number;
}

/** Those of `files` that list the same tests, with the same outcomes, as one of the `originals` or as all of them. */
export async function twinsAmong(files: readonly Packed[], originals: readonly Packed[]): Promise<Set<Packed>> {
  const twins = new Set<Packed>();
  if (files.length === 0 || originals.length === 0) return twins;
  const known = new Set<string>();
  const all = { count: 0, sum: 0 };
  for (const original of originals) {
    const { count, sum } = (await tallyOf(original)) ?? { count: 0, sum: 0 };
    known.add(`${count} ${sum}`);
    all.count += count;
    all.sum += sum;
  }
  known.add(`${all.count} ${all.sum}`);
  for (const file of files) {
    const tally = await tallyOf(file);
    if (tally && known.has(`${tally.count} ${tally.sum}`)) twins.add(file);
  }
  return twins;
}

/** Undefined for a file that is damaged or incomplete, since it has more to say than its cases. */
async function tallyOf(file: Packed): Promise<Tally | undefined> {
  const tally = { count: 0, sum: 0 };
  let isWhole = false;
  const sink = idleSink({
    addCase({ name, result }) {
      tally.count++;
      tally.sum += crc32(name.split(TITLE_SEPARATOR).at(-1)!.trim(), Number(isFailing(result)));
    },
    close: ({ incomplete }) => (isWhole = !incomplete),
  });
  const context = { sink, shared: new SharedRun(sink), clock: new Clock(undefined, sink) };
  await unpack(file, new UnpackedBudget(), async (content) => {
    if (content.kind !== 'plain') return;
    const { format, pieces } = await recognize(file.name, true, content);
    await format?.read({ name: file.name, place: '', pieces }, context);
    context.shared.close(file.name);
  }).catch((error: unknown) => {
    if (!(error instanceof InvalidUpload)) throw error;
  });
  return isWhole ? tally : undefined;
}
