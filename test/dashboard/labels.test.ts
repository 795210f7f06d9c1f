import { formatAmount, formatTicks } from '../../dashboard/charts/amounts';
import { ownFrameOf } from '../../dashboard/lib/stack-trace';
import { BUILD_LABEL_LENGTH, buildLabels, splitShared } from '../../dashboard/pages/module/labels';

it.each([
  [27_274_831, 'Time (µs)', '27.3 s'],
  [1500, 'ns', '1.5 µs'],
  [0.25, 'Latency in milli seconds', '250 µs'],
  [-2e6, 'Latency (nano secs)', '-2 ms'],
  [0, 'time_ms', '0 ms'],
  [7200, 's', '7,200 s'],
  [1500, 'bytes/s', '1,500'],
  [1500, 'frames per second', '1,500'],
  [1500, 'items', '1,500'],
  [1500, '', '1,500'],
])('writes %d %s as %s', (value, unit, text) => {
  expect(formatAmount(value, unit)).toBe(text);
});

it('gives the ticks of an axis one unit of time', () => {
  expect(formatTicks([0, 500_000, 1_000_000], 'us')).toEqual(['0 s', '0.5 s', '1 s']);
});

it.each([
  ['com.x.NetTest#a', ['at com.x.NetTestUtils.wait(U.java:1)', 'at com.x.NetTest.a(N.java:2)'], 1],
  ['NetTest#a', ['at com.x.MyNetTest.b(M.java:1)', 'at app//com.x.NetTest$1.run(N.java:2)'], 1],
  ['com.x.NetTest#a', ['com.x.NetTest.a failed', 'at com.x.NetTestUtils.wait(U.java:1)'], -1],
  ['NetTest.a', ['at NetTest.a(N.java:2)'], -1],
])('finds the own frame of %s in %j', (name, lines, index) => {
  expect(ownFrameOf(lines, name)).toBe(index);
});

it('tells long builds apart within the room of the header, among builds of other kinds', () => {
  const series = ['20260301.101500', '20260301.111500', '20260302.101500'].map((time) => `eng.android-build.${time}`);
  const hash = '3f786850e387550fdab836ed7e6dc881de23001b';
  const labels = buildLabels([...series, series[0], '5341207', hash]);
  expect(new Set(labels.map((label) => label.slice(0, BUILD_LABEL_LENGTH))).size).toBe(5);
  expect(labels.slice(-2)).toEqual(['5341207', hash]);
});

it("keeps variants' names whole where one would have nothing left", () => {
  expect(splitShared(['main · heron', 'main · wren'])).toEqual({ shared: 'main', labels: ['heron', 'wren'] });
  expect(splitShared(['main', 'main · wren'])).toEqual({ shared: '', labels: ['main', 'main · wren'] });
});
