import { labs } from '../upkeep/support';
import { file, jittered, point, range, report, told } from './reports';

describe.each(labs)('an unsent notification on $name', ({ open }) => {
  async function labWith(reports) {
    const lab = await open();
    const uploads = [];
    for (const each of reports) uploads.push(await lab.postReport(report(each)));
    await lab.runAlerts();
    async function removeBuild(build) {
      await lab.remove(uploads[build - 1].id);
      await lab.runAlerts();
    }
    return { ...lab, removeBuild };
  }
  const timed = (build, level = build > 20 ? 2000 : 1000) => ({
    build,
    points: [point({ values: [jittered(level, build)] })],
  });
  const covered = (...builds) => builds.map((counts, at) => ({ build: at + 1, files: [file('a.c', counts)] }));

  it('of a regression goes with any run that it needed, and comes back with new evidence', async () => {
    const lab = await labWith(range(1, 23).map((build) => timed(build)));
    expect(await told(lab, 'performance')).toHaveLength(1);
    await lab.removeBuild(22);
    expect(await told(lab, 'performance')).toEqual([]);
    await lab.postReport(report(timed(24)));
    await lab.runAlerts();
    expect(await told(lab, 'performance')).toMatchObject([{ changes: [{ build: '21' }] }]);
  });

  it('of a regression stays when other runs still show it', async () => {
    const lab = await labWith(range(1, 26).map((build) => timed(build)));
    await lab.removeBuild(26);
    await lab.removeBuild(21);
    expect(await told(lab, 'performance')).toMatchObject([{ build: { name: '25' }, changes: [{ build: '22' }] }]);
  });

  it('of a fall goes with the peak', async () => {
    const lab = await labWith(covered([1, 0], [1, 1], [1, 0]));
    expect(await told(lab, 'coverage')).toHaveLength(1);
    await lab.removeBuild(2);
    expect(await told(lab, 'coverage')).toEqual([]);
  });

  it('of a fall moves to a build that still shows it', async () => {
    const lab = await labWith(covered([1, 1], [1, 0], [1, 0]));
    await lab.removeBuild(3);
    expect(await told(lab, 'coverage')).toMatchObject([{ build: { name: '2' }, before: 100, after: 50 }]);
  });

  it.each([2, 3, 4])('of a fall is not repeated when, after it went out, build %d is deleted', async (deleted) => {
    const [peak, ...lows] = covered([1, 1], [1, 0], [1, 0], [1, 0], [1, 0]);
    const lab = await labWith([peak, ...lows.slice(0, 2)]);
    await lab.pass(0.2);
    const sent = await told(lab, 'coverage');
    expect(sent).toHaveLength(1);
    const fourth = await lab.postReport(report(lows[2]));
    await (deleted === 4 ? lab.remove(fourth.id) : lab.removeBuild(deleted));
    await lab.postReport(report(lows[3]));
    await lab.runAlerts();
    // It names build 3 and links to its run, so it leaves the list with that.
    expect(await told(lab, 'coverage')).toEqual(deleted === 3 ? [] : sent);
  });

  it('of a fall is made when the build that hid it is deleted', async () => {
    const lab = await labWith(covered([1, 1], [1, 0], [1, 1]));
    expect(await told(lab, 'coverage')).toEqual([]);
    await lab.removeBuild(3);
    expect(await told(lab, 'coverage')).toMatchObject([{ build: { name: '2' }, before: 100, after: 50 }]);
  });

  it('is not made again once it has gone out', async () => {
    const falling = (build) => ({ ...timed(build), files: [file('a.c', [1, Number(build <= 20)])] });
    const lab = await labWith(range(1, 26).map(falling));
    await lab.pass(0.2);
    const sent = await lab.list('/notifications');
    expect(sent.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['coverage', 'performance']));
    await lab.removeBuild(20);
    await lab.postReport(report(falling(27)));
    await lab.runAlerts();
    expect(await lab.list('/notifications')).toEqual(sent);
  });

  it.each([21, 901])('of a true regression follows one that went out for deleted builds from %d', async (first) => {
    const lab = await labWith([...range(1, 20), ...range(first, first + 2)].map((build) => timed(build)));
    await lab.pass(0.01);
    for (const position of range(21, 23)) await lab.removeBuild(position);
    for (const build of range(21, 23)) await lab.postReport(report(timed(build, 1500)));
    await lab.runAlerts();
    expect(await told(lab, 'performance')).toMatchObject([
      { changes: [{ build: '21', after: expect.closeTo(1500, -2) }] },
      { changes: [{ build: String(first), after: expect.closeTo(2000, -2) }] },
    ]);
  });
});
