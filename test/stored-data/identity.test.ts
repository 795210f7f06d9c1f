import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { jest } from '@jest/globals';
import { migrateFolder } from '../../cli/migrate';
import { CaseDigest, NamesDigest } from '../../shared/features/cases/rules/case-digest';
import { pairRuns } from '../../shared/features/uploads/rules/same-run';
import { BlockWriter } from '../../shared/storage/blocks';
import { androidxJson, plainCases, RESULT_WRITERS } from '../../testing/inputs/lab-formats';
import { embeddedServices } from '../support/lab';
import { entitiesOf, labOver, viewOf } from '../upkeep/support';
import { buildXml, copyOfFixture } from './story';

const HOST_REPORTS = 'test/fixtures/vts-host';
const newLab = () => labOver(embeddedServices());
const idsOf = ({ runs, plans }) => [...runs, ...plans].map(({ id }) => id);

async function oldLab() {
  const ports = embeddedServices({}, copyOfFixture(1));
  await migrateFolder(ports, ports.folder, { say: () => {} });
  return labOver(ports);
}

/** One small file of each format. */
const FILES = {
  ...Object.fromEntries(
    Object.entries(RESULT_WRITERS).map(([format, write]) => [format, [...write(plainCases(10), 10)].join('')]),
  ),
  androidx: [...androidxJson(3)].join(''),
  tradefed: buildXml(3),
  junit: '<testsuite name="s"><testcase name="a" time="1.5"><failure>boom\nat x</failure></testcase></testsuite>',
  gtest: '{"testsuites":[{"name":"S","testsuite":[{"name":"a","classname":"S","status":"RUN","time":"0.1s"}]}]}',
  benchmark: '{"context":{},"benchmarks":[{"name":"b","real_time":2,"cpu_time":1,"time_unit":"ns"}]}',
  lcov: 'SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n',
  cobertura:
    '<coverage><packages><package><classes><class filename="a.c"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>',
  jacoco:
    '<report name="r"><package name="p"><sourcefile name="A.java"><line nr="1" mi="0" ci="1"/></sourcefile></package></report>',
  tap: 'TAP version 13\n1..2\nok 1 a\nnot ok 2 b\n',
};

async function idsOfEachFormat() {
  const [lab, ids] = [await newLab(), {}];
  for (const [format, file] of Object.entries(FILES)) {
    const upload = await lab.upload(file, { module: 'M', start: '2026-01-01T00:00:00Z' });
    expect([format, upload.error]).toEqual([format, undefined]);
    ids[format] = idsOf(upload).join(' ');
  }
  const report = readdirSync(HOST_REPORTS).filter((name) => name.endsWith('.b64') && !name.includes('suite'));
  for (const name of report) ids[name] = idsOf(await lab.postReport(readFileSync(join(HOST_REPORTS, name)))).join(' ');
  return { ids, blocks: (await entitiesOf(lab.services, 'TestCaseRun')).map(({ key }) => key[1]) };
}

describe("a run's ID", () => {
  afterEach(() => jest.restoreAllMocks());

  // Once a release has stored these, a change here needs a new format version with `keepRunIds` in its migration.
  it('is pinned for each format, with that of its plan run', async () => {
    expect((await idsOfEachFormat()).ids).toMatchInlineSnapshot(`
     {
       "01-basic-run.b64": "1a7cbf04bdb9bf-d4ca1b06c0248805",
       "02-multi-device.b64": "1a7cbef2dc16bf-888ce5a24e7c4e82",
       "03-profiling.b64": "1a7cbee0fa73bf-5291a1af3273d15c",
       "04-coverage.b64": "1a7cbecf18d0bf-6237311f29c2830b",
       "05-plan-report.b64": "1a7cbf04bdb9bf-45b7075f74268ecf",
       "06-presubmit.b64": "1a7cbebd372dbf-22d8d6feee17b81e",
       "07-non-utf8-local.b64": "1a7cbeab558abf-6f9263da498ec8ce",
       "androidx": "19b8b7b9dfbfff-2645c80dabdd2114",
       "benchmark": "19b8b7b9dfbfff-2335ea0ee6f792e5",
       "cobertura": "19b8b7b9dfbfff-276b6e63b47a63ee",
       "ctrf": "19b8b7b9dfbfff-d871907db135d014",
       "gtest": "19b8b7b9dfbfff-feaa272b77a87eee",
       "instrumentation": "19b8b7b9dfbfff-5d186b79946b95fc",
       "jacoco": "19b8b7b9dfbfff-88e2a465e4863fd8",
       "junit": "19b8b7b9dfbfff-ecf3dd0f52aad4a1",
       "ktap": "19b8b7b9dfbfff-40d24c8a4b40858e",
       "lcov": "19b8b7b9dfbfff-d225c962930ed4fb",
       "mobly": "19b8b7b9dfbfff-9643c0da5cdc1bfa",
       "qpa": "19b8b7b9dfbfff-bc64475b67965dd0",
       "tap": "19b8b7b9dfbfff-17469274d7f75fb1",
       "tradefed": "19b8b7b9dfbfff-6814969b21634118 19b8b7b9dfbfff-f577707bbe254b24",
     }
    `);
  });

  it('stays when every block is encoded differently', async () => {
    const before = await idsOfEachFormat();
    const { add } = BlockWriter.prototype;
    jest.spyOn(BlockWriter.prototype, 'add').mockImplementation(function (kind, sections, ...rest) {
      return add.call(this, kind, [...sections, Buffer.alloc(0)], ...rest);
    });
    const after = await idsOfEachFormat();
    expect(after.blocks.filter((id) => before.blocks.includes(id))).toEqual([]);
    expect(after.ids).toEqual(before.ids);
  });

  it('does not depend on where the cases are cut into blocks', () => {
    const digestOf = (...blocks) => {
      const [digest, ofNames] = [new CaseDigest(), new NamesDigest()];
      for (const names of blocks) {
        ofNames.addNames(
          Buffer.from(names.join('')),
          names.map((name) => Buffer.byteLength(name)),
        );
        digest.addCodes(Buffer.alloc(names.length, 1));
      }
      return digest.end(ofNames.end());
    };
    expect(digestOf(['a', 'bé'], ['c'])).toBe(digestOf(['a'], ['bé', 'c']));
    expect(digestOf(['a', 'bé', 'c'])).not.toBe(digestOf(['ab', 'é', 'c']));
  });

  it('changes with anything that the run says', async () => {
    const lab = await newLab();
    const changes = [
      ['', ''],
      ['"a"', '"b"'],
      ['1.5', '2'],
      ['at x', 'at y'],
      [/failure/g, 'error'],
    ];
    for (const [from, to] of changes) {
      await lab.upload(FILES.junit.replace(from, to), { module: 'M', start: '2026-01-01T00:00:00Z' });
    }
    expect(await lab.list('/tests/M/runs')).toHaveLength(changes.length);
  });
});

describe('a run of format 1', () => {
  it('stays the same run and plan run when its file comes again in another wrapping', async () => {
    const lab = await oldLab();
    const [view, told] = [await viewOf(lab), await lab.list('/notifications')];
    const stored = await lab.upload(buildXml(2));
    const wrapped = await lab.upload(gzipSync(buildXml(2)));
    expect(wrapped.id).not.toBe(stored.id);
    expect(idsOf(wrapped)).toEqual(idsOf(stored));
    await lab.runAlerts();
    expect([await viewOf(lab), await lab.list('/notifications')]).toEqual([view, told]);

    await lab.remove(stored.id);
    await lab.runAlerts();
    expect(await viewOf(lab)).toEqual(view);
    expect(idsOf(await lab.upload(buildXml(2)))).toEqual(idsOf(stored));
  });

  it('keeps its ID, and gets the new results, when this release reads its file differently', async () => {
    const lab = await oldLab();
    const stored = await lab.upload(buildXml(3));
    const [{ document }] = (await entitiesOf(lab.services, 'Upload')).filter(({ key }) => key[1] === stored.id);
    // Of one length, as if the earlier release had taken this failure for a pass.
    const misread = buildXml(3).replace(/result="pass"( name="steady")/, 'result="fail"$1');
    expect(misread).not.toBe(buildXml(3));
    await lab.raw.objects.delete(document.object);
    await lab.raw.objects.put(document.object, Buffer.from(misread));

    expect(idsOf(await lab.upload(gzipSync(misread)))).toEqual(idsOf(stored));
    await lab.runAlerts();
    expect(await lab.list('/tests/Story/runs')).toMatchObject([{ id: stored.runs[0].id, failCount: 3 }, {}, {}]);
    expect(await lab.get(`/plan-runs/${stored.plans[0].id}`)).toMatchObject({ failCount: 3 });
    expect((await lab.list('/tests/Story/breakages')).map((each) => each.case)).toContain('C#steady');
  });

  it('stays apart from other results with the same module and start', async () => {
    const lab = await oldLab();
    const stored = await lab.upload(buildXml(3));
    const other = await lab.upload(buildXml(3, { mended: true }));
    expect(other.runs[0].id).not.toBe(stored.runs[0].id);
    expect(await lab.get(`/tests/Story/runs/${stored.runs[0].id}`)).toMatchObject({ failCount: 2 });
  });
});

it.each([
  [
    'by ABI, whatever their order',
    [{ abi: 'x' }, { abi: 'y' }],
    [
      { abi: 'y', host: 'h' },
      { abi: 'x', host: 'h' },
    ],
    [1, 0],
  ],
  [
    'by counts, where they tested the same',
    [{ passCount: 1 }, { passCount: 2 }],
    [{ passCount: 2 }, { passCount: 1 }],
    [1, 0],
  ],
  ['the closer one first', [{ abi: 'new' }, { abi: 'x' }], [{ abi: 'x' }], [undefined, 0]],
  ['the only ones, although all else differs', [{ abi: 'x' }], [{ abi: 'y' }], [0]],
  ['never across modules or starts', [{ module: 'N' }, { startedAt: 2 }], [{}], [undefined, undefined]],
])('pairs two readings of a file %s', (_, read, stored, expected) => {
  const runsOf = (list, side) =>
    list.map((run, at) => ({ module: 'M', startedAt: 1, id: side + at, cases: side, ...run }));
  const [now, before] = [runsOf(read, 'new'), runsOf(stored, 'old')];
  const pairs = pairRuns(now, before);
  expect(now.map((run) => pairs.get(run))).toEqual(expected.map((at) => before[at]));
});
