// Small or plain files that would otherwise exhaust the worker.
import { gzipSync } from 'node:zlib';
import { CaseSorter } from '../../shared/features/cases/sorting';
import { moduleXml, resultXml, suiteXml } from '../formats/files';
import { startLab } from '../support/lab';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const MEGABYTE = 'x'.repeat(1e6);

let lab;
beforeAll(async () => (lab = await startLab()));

it.each([
  ['one case repeated', () => `1..1\n${'ok 1 a\n'.repeat(100_001)}`, 'repeated past the limit of 100,000 results'],
  [
    'one module on many ABIs',
    () => resultXml(times(101, (at) => moduleXml('<Test result="pass" name="a"/>', { abi: `abi${at}` }))),
    'limit of 100 ABIs',
  ],
  ['long attributes', () => suiteXml(`<testcase${times(20, (at) => ` a${at}="${MEGABYTE}"`)}`), 'limit of 16 MiB'],
  ['long attributes, nested', () => suiteXml(times(20, () => `<a b="${MEGABYTE}">`)), 'limit of 16 MiB'],
  ['a long suite name', () => suiteXml('<testcase classname="A" name="a"/>', { name: MEGABYTE }), 'limit of 16 KiB'],
])('refuses %s, and names the limit', async (_, make, limit) => {
  expect(await lab.upload(gzipSync(make()))).toMatchObject({
    status: 'rejected',
    error: expect.stringContaining(limit),
  });
});

it('reads long attributes that are not open at once', async () => {
  const xml = suiteXml(times(20, (at) => `<testcase name="a${at}" note="${MEGABYTE}"/>`));
  expect(await lab.upload(gzipSync(xml))).toMatchObject({ status: 'ingested', counts: { pass: 20 } });
});

it('refuses one case whose repeats hold too much text', () => {
  const sorter = new CaseSorter();
  for (let count = 0; count < 70; count++) sorter.add({ name: 'a', result: 'fail', trace: MEGABYTE });
  expect(() => [...sorter.folded()]).toThrow('64 MiB');
});
