import { saysDeviceLost, saysLabFault } from '../../shared/features/cases';
import { withIdentifier } from '../../shared/model/error-identifiers';
import { matcherOf } from '../../shared/model/wildcard';
import { startLab } from '../support/lab';
import { javaCrash, nativeCrash, resultXml, START } from './support';

const CRASHED = "Instrumentation run failed due to 'Process crashed.'";
const appended = (kind, lines) => ({
  trace: `${CRASHED}\n${kind} Crash Messages sorted from most recent:\n${lines.join('\n')}`,
});

it('joins failures across modules by the crash that Tradefed appended, and parts those of other crashes', async () => {
  const lab = await startLab();
  const other = ['null', 'java.lang.SecurityException: denied', '\tat a.B.c(B.java:1)', ...javaCrash()];
  await lab.upload(
    resultXml({
      One: { 'a.A#java': appended('Java', javaCrash(1)), 'a.A#native': appended('Native', nativeCrash('one', 11)) },
      Two: {
        'b.B#java': { message: appended('Java', javaCrash(2)).trace },
        'b.B#native': appended('Native', nativeCrash('two', 22)),
        'b.B#other': { ...appended('Java', other), message: CRASHED.repeat(40) },
      },
    }),
  );
  await lab.runAlerts();
  const clusters = await lab.list('/clusters');
  expect(Object.fromEntries(clusters.map(({ reason, moduleCount }) => [reason, moduleCount]))).toEqual({
    'Crash signature: java.lang.IllegalStateException at android.view.Display.getId < android.app.Activity.performCreate': 2,
    'Crash signature: SIGABRT at libcam.so (cam::Stream::flush)': 2,
    'Crash signature: java.lang.SecurityException at a.B.c': 1,
  });
  for (const { reason, example } of clusters) {
    expect(example.message).toContain(CRASHED);
    expect(matcherOf(reason, { anywhere: true })(example.message)).toBe(true);
  }
});

it.each([
  ['It broke', 'DEVICE_UNAVAILABLE', '520750', true, true],
  ['It broke', 'DEVICE_UNRESPONSIVE', undefined, true, true],
  ['It broke', 'NO_DISK_SPACE', '500015', false, true],
  ['It broke', 'EXPECTED_TESTS_MISMATCH', '502000', false, false],
  ['DeviceNotAvailableException: gone', 'UNEXPECTED_REBOOT', '520753', false, false],
  ['DeviceNotAvailableException: gone', 'UNDETERMINED', '510000', true, true],
  ['Error[DEVICE_UNAVAILABLE|520750|LOST_SYSTEM_UNDER_TEST]', 'DEVICE_CRASHED', '520752', false, false],
])('takes %j with %s (%s) for a lost device: %s, for a lab fault: %s', (text, name, code, isLost, isLab) => {
  const message = withIdentifier(text, name, code);
  expect([saysDeviceLost(message), saysLabFault(message)]).toEqual([isLost, isLab]);
});

it.each([
  ['DEVICE_UNAVAILABLE', 520750, true],
  ['DEVICE_CRASHED', 520752, false],
])('tells a module that broke off with %s as the lab’s fault or as a breakage', async (name, code, isLab) => {
  const lab = await startLab();
  const error = { message: 'The device is gone', error_name: name, error_code: code };
  const cases = (outcome) => Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`a.A#t${at}`, outcome]));
  await lab.upload(resultXml({ One: cases('pass') }));
  await lab.upload(resultXml({ One: cases(error) }, { build: 101, start: START + 9000, reason: error }));
  await lab.runAlerts();
  expect((await lab.list('/tests/One/breakages')).map(({ labFault }) => labFault)).toEqual(Array(12).fill(isLab));
  expect((await lab.list('/notifications')).some(({ kind }) => kind === 'lab-fault')).toBe(isLab);
});
