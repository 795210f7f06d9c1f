import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { UnpackedBudget } from '../../shared/formats/input/bytes';
import { unpack } from '../../shared/formats/input/unpack';
import { read, readRun, resultsOf, sourceOf } from './read';

const suite = (name, body = '') => `<testsuite name="s"><testcase name="${name}">${body}</testcase></testsuite>`;
const FILES = { './out/a.xml': suite('a'), './out/b.xml': suite('b', '<failure/>'), './out/notes.txt': 'hello' };
/** `tar -cJf` of the files above. */
const TAR_XZ = readFileSync('test/fixtures/archives/results.tar.xz');
/** `tar -cJf` of a.xml and of b.xml.xz. */
const NESTED_XZ = readFileSync('test/fixtures/archives/nested.tar.xz');

function tarOf(files) {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) {
    if (content.type) tar.entry({ name, ...content });
    else tar.entry({ name }, content);
  }
  tar.finalize();
  return buffer(tar);
}

function list(bytes, budget = new UnpackedBudget()) {
  const source = sourceOf(bytes);
  return unpack({ name: 'a.tar', level: 0, source, open: () => source.read() }, budget, async ({ members }) => members);
}

describe('a tar', () => {
  it.each([
    ['results.tar', () => tarOf(FILES)],
    ['results.tar.gz', async () => gzipSync(await tarOf(FILES))],
    ['results.tar.xz', () => TAR_XZ],
  ])('is read as %s, in pieces of any size', async (fileName, make) => {
    for (const pieceBytes of [7, 65536]) {
      const run = await readRun(await make(), { fileName, pieceBytes });
      expect([run.module, ...resultsOf(run)]).toEqual(['results', 'a pass', 'b fail']);
    }
  });

  it('is refused wherever it was cut before its end marker', async () => {
    const tar = await tarOf(FILES);
    for (let end = 512; end <= tar.length - 1024; end += 128) {
      await expect(read(tar.subarray(0, end))).rejects.toThrow(/The tar is truncated or damaged/);
    }
  });

  it('keeps names inside the upload, and follows only hard links', async () => {
    const members = await list(
      await tarOf({
        '../../etc/a.xml': 'a',
        '/b.xml': 'b',
        'C:\\x\\..\\c.xml': 'c',
        soft: { type: 'symlink', linkname: '/etc/hostname' },
        outside: { type: 'link', linkname: '/etc/hostname' },
        hard: { type: 'link', linkname: 'b.xml' },
        folder: { type: 'directory' },
      }),
    );
    expect(members.map(({ path }) => path)).toEqual(['etc/a.xml', 'b.xml', 'c.xml', 'hard']);
    expect(String(await buffer(members[3].open()))).toBe('b');
  });

  it('gives each file back in any order, however much of it fits in memory', async () => {
    const sizes = fc.array(fc.constantFrom(0, 1, 512, 65536, 65537, 150_000), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(sizes, fc.constantFrom(0, 96, 128), fc.boolean(), async (sizes, kept, gzip) => {
      const contents = sizes.map((size) => randomBytes(size));
      const tar = await tarOf(Object.fromEntries(contents.map((bytes, at) => [`${'long/'.repeat(30)}${at}`, bytes])));
      const budget = Object.assign(new UnpackedBudget(), { keptBytes: kept * 2 ** 20 });
      const members = await list(gzip ? gzipSync(tar) : tar, budget);
      expect(members).toHaveLength(contents.length);
      for (const member of members.reverse()) expect((await buffer(member.open())).equals(contents.pop())).toBe(true);
      if (kept === 128) expect(budget.keptBytes).toBe(128 * 2 ** 20);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe('xz', () => {
  it('is refused when cut or changed, and is read again afterwards', async () => {
    const changed = Buffer.from(TAR_XZ);
    changed[100] ^= 1;
    await expect(read(TAR_XZ.subarray(0, -1))).rejects.toThrow('The xz data is truncated or damaged.');
    await expect(read(changed)).rejects.toThrow('The xz data is truncated or damaged.');
    expect(resultsOf(await readRun(TAR_XZ))).toEqual(['a pass', 'b fail']);
  });

  it('is read inside a tar.xz, and for several uploads at once', async () => {
    const runs = await Promise.all([NESTED_XZ, TAR_XZ, NESTED_XZ].map((bytes) => readRun(bytes)));
    expect(runs.map(resultsOf)).toEqual(Array(3).fill(['a pass', 'b fail']));
  });
});

describe('another kind of archive', () => {
  it.each([
    ['7z', '377abcaf271c0004'],
    ['RAR', '526172211a070100'],
    ['bzip2', '425a6839314159265359'],
    ['Zstandard', '28b52ffd0458'],
  ])('is refused by name: %s', async (name, start) => {
    await expect(read(Buffer.from(start, 'hex'))).rejects.toThrow(`${name} archives are not read.`);
  });

  it('is named in a warning when it lies beside results', async () => {
    const { warnings } = await read(await tarOf({ ...FILES, 'out/more.7z': Buffer.from('377abcaf271c', 'hex') }));
    expect(warnings).toEqual([expect.stringMatching(/more\.7z.*7z archives are not read/)]);
  });
});
