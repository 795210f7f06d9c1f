// What a lab uploads, in rounds. Within a round any order tells the same news: each module gets one new build at most.
import { encodeMessage } from '../../../testing/inputs/protobuf';
import { file, jittered, point, range, report, startOf } from '../../measurements/reports';
import { junitOf } from '../../plans/inputs';
import { tradefedXml } from '../../support/tradefed';
import { below, happens, oneOf, seedRandom } from './world';

const ROUNDS = 3;

const fileUpload = (text, parameters = {}) => ({ kind: 'file', parameters, content: Buffer.from(text) });
const hostUpload = (...messages) => ({ kind: 'host-report', parameters: {}, content: Buffer.concat(messages) });
const hostReport = (options) => Buffer.from(report(options), 'base64');
const outcome = () => oneOf(['pass', 'pass', ['fail', `No frame after ${below(100)} ms`]]);
const cases = () => ({ a: outcome(), b: outcome(), c: outcome() });

/** A plan run of two modules a build, in one file or in two shards. A file may come again as other bytes. */
function tradefedRounds() {
  return range(1, ROUNDS).map((build) => {
    const modules = ['Audio', 'Camera'].map((name) => ({ name, cases: cases() }));
    const shard = (module, index) =>
      tradefedXml({
        build: String(build),
        modules: [module],
        host: `host-${index}`,
        command: `vts --shard-count 2 --shard-index ${index}`,
      });
    if (happens(0.3)) return modules.map(shard).map((xml) => fileUpload(xml));
    const xml = tradefedXml({ build: String(build), modules });
    return [fileUpload(xml), ...(happens(0.2) ? [fileUpload(`${xml}\n`)] : [])];
  });
}

/** Runs outside any plan. The oldest build comes last, and one file is cut short. */
function junitRounds() {
  const xml = () => junitOf(['a', 'b'].map((name) => [name, oneOf(['pass', 'fail'])]));
  const upload = (build) => fileUpload(xml(), { module: 'Unit', build, start: `2026-01-0${build}T00:00:00Z` });
  return [[upload('2')], [upload('3'), fileUpload(xml().slice(0, -5))], [upload('1')]];
}

/** A host's runs, whose coverage falls, and the plan report that lists one of them. */
function coverageRounds() {
  const run = (build, counts) => hostUpload(hostReport({ module: 'Light', build, files: [file('light.c', counts)] }));
  const planReport = encodeMessage({ 3: { 11: 'Light', 12: startOf(2), 21: 'vts-hal' } });
  return [[run(1, [1, 1, 1, 0])], [run(2, [1, 0, 0, 0]), hostUpload(planReport)], []];
}

/** Two messages of several builds each, in the second of which a latency has risen. */
function performanceRounds() {
  const run = (build, level) =>
    hostReport({ module: 'Binder', build, points: [point({ values: [jittered(level, build)] })] });
  const runs = (builds, level) => hostUpload(...builds.map((build) => run(build, level)));
  return [[], [runs(range(1, 8), 1000)], [runs(range(9, 13), 2000)]];
}

/** An administrator has one upload ingested again, and deletes another, while their messages may still come. */
function correctionRounds() {
  const parameters = happens(0.5) ? { plan: 'nightly' } : {};
  const upload = (build, names) =>
    fileUpload(junitOf(names.map((name) => [name, 'pass'])), {
      ...parameters,
      ...{ module: 'Wifi', build, start: `2026-01-0${build}T00:00:00Z` },
    });
  const [right, wrong] = [upload('1', ['a']), { ...upload('2', ['a', 'b']), isWrong: true }];
  return [[right, wrong], [{ reingest: right }, { delete: wrong }], []];
}

const THREADS = [tradefedRounds, tradefedRounds, junitRounds, correctionRounds, coverageRounds, performanceRounds];

export function storyOf(number: number) {
  seedRandom(number);
  const threads = new Set([THREADS[number % THREADS.length], ...(happens(0.25) ? [oneOf(THREADS)] : [])]);
  const told = [...threads].map((thread) => thread());
  return range(0, ROUNDS - 1).map((round) => told.flatMap((rounds) => rounds[round]));
}
