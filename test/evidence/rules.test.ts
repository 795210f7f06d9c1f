import fc from 'fast-check';
import { CrashFinder } from '../../shared/features/evidence/rules/crash-finder';
import { PartFinder } from '../../shared/features/evidence/rules/markers';
import { parseLogLine } from '../../shared/model/logcat';
import { maskPrivate } from '../../shared/model/masking';
import { javaCrash, logged, logOf, nativeCrash, ran } from './support';

const RESTART = '========== beginning of new [logcat] output ==========';

function partsOf(text, cuts = []) {
  const finder = new PartFinder(() => true);
  const lines = text.split(/(?<=\n)/);
  [0, ...cuts].forEach((from, at) => finder.add(lines.slice(from, cuts[at]).join('')));
  return finder.end().map(({ name, from, to, isClean }) => [name, text.slice(from, to), isClean]);
}

function crashesIn(...lines) {
  const finder = new CrashFinder();
  finder.add(lines.flat());
  return finder.end();
}

describe('cutting', () => {
  it('gives each test its own lines, in whatever pieces the log comes', () => {
    const test = fc.tuple(fc.constantFrom('pass', 'fail', 'died'), fc.array(fc.stringMatching(/^[ -~]{0,20}$/)));
    const cuts = fc.array(fc.nat(60)).map((all) => all.sort((left, right) => left - right));
    const holds = (tests, cuts) => {
      const expected = tests.map(([outcome, said], at) => {
        const name = `a.B#t[${at} (x)]`;
        return [name, logOf(ran(name, outcome, logged('D Noise', said))), outcome === 'pass'];
      });
      expect(partsOf(expected.map(([, text]) => text).join(''), cuts)).toEqual(expected);
    };
    fc.assert(fc.property(fc.array(test), cuts, holds), { seed: 1 });
  });

  it("keeps a device's tests within the host's test that ran them", () => {
    const event = (word) => logged('I TradefedEventsTag', `${'='.repeat(20)} h.H#t ${word}: Sun Mar 01 ====`);
    const whole = logOf(event('STARTED'), ran('a.B#t', 'died'), event('ENDED'));
    expect(partsOf(whole + logOf(logged('D Later', 'x')))[0]).toEqual(['h.H#t', whole, false]);
  });

  it('is not misled by the lines that a restarted capture repeats', () => {
    const [first, second] = [ran('a.B#one', 'pass'), ran('a.B#two', 'died')];
    const parts = partsOf(logOf(first, second, RESTART, first, second, logged('D After', 'x')));
    expect(parts).toEqual([expect.anything(), ['a.B#two', expect.stringContaining('After'), false]]);
  });
});

it.each([
  '03-01 10:00:00.000  12  34 W Tag     : a: b',
  '03-01 10:00:00.000  1000  12  34 W Tag: a: b',
  '2026-03-01 10:00:00.000 +0100  wifi  12  34 W Tag: a: b',
  '03-01 10:00:00.000: W/Tag(12): a: b',
  '03-01 10:00:00.000 W/Tag  (   12): a: b',
])('reads the line %j', (line) => {
  expect(parseLogLine(line)).toMatchObject({
    time: '03-01 10:00:00.000',
    pid: '12',
    level: 'W',
    tag: 'Tag',
    text: 'a: b',
  });
});

describe('crashes', () => {
  const start = logged('I TestRunner', 'started: t(a.B)');
  const java = (at) =>
    logged('E AndroidRuntime', ['FATAL EXCEPTION: main', 'Process: com.app, PID: 5', ...javaCrash()], at);

  it('are named, each once, although other lines come between theirs', () => {
    const crashes = crashesIn(
      start,
      java().flatMap((line) => [line, ...logged('E AndroidRuntime', 'Other', { pid: 9 })]),
      logged('F libc    ', 'Fatal signal 6 (SIGABRT), code -1 in tid 744 (b), pid 744 (cameraserver)', { pid: 744 }),
      logged('F DEBUG   ', nativeCrash(), { pid: 900 }),
      logged('F libc    ', 'Fatal signal 11 (SIGSEGV), code 1 in tid 8 (b), pid 8 (vold)', { pid: 8 }),
      logged('E ActivityManager', ['ANR in com.slow (com.slow/.Main)', 'Reason: Input dispatching timed out (5002ms)']),
      logged('I lowmemorykiller', "Kill 'com.idle' (31), uid 10, oom_score_adj 900 to free 1kB; reason: low watermark"),
      logged('W Watchdog', '*** WATCHDOG KILLING SYSTEM PROCESS: Blocked in handler on main thread (main) for 61s'),
      logged('I ShutdownThread', 'Rebooting, reason: adb'),
      logged('I SystemServer', 'Entered the Android system server!'),
    );
    expect(crashes.map(({ kind, process, signature }) => [kind, process, signature])).toEqual([
      ['java', 'com.app', expect.stringMatching(/^java.lang.IllegalStateException at android.view.Display.getId </)],
      ['native', 'cameraserver', 'SIGABRT at libcam.so (cam::Stream::flush)'],
      ['native', 'vold', 'SIGSEGV in vold'],
      ['anr', 'com.slow', 'ANR in com.slow: Input dispatching timed out'],
      ['low-memory', 'com.idle', 'Low-memory kill of com.idle'],
      ['watchdog', 'system_server', 'Watchdog: Blocked in handler on main thread (main)'],
      ['reboot', undefined, 'Reboot: adb'],
    ]);
    expect(crashes[0].line).toBe(2);
  });

  it('leave out an old one that the buffer repeats, and keep one after the clock was set back', () => {
    const earlier = { time: '02-20 08:00:00.000' };
    const divider = '--------- beginning of crash';
    expect(crashesIn(start, RESTART, divider, java(earlier))).toEqual([]);
    expect(crashesIn(start, logged('D Clock', 'set', earlier), divider, java(earlier))).toHaveLength(1);
    expect(crashesIn(start, java(), RESTART, java())).toHaveLength(1);
  });

  it('tell old from new across the turn of a year', () => {
    const [december, january] = [{ time: '12-31 23:59:59.000' }, { time: '01-01 00:00:01.000' }];
    const began = (at) => logged('I TestRunner', 'started: t(a.B)', at);
    expect(crashesIn(began(january), RESTART, java(december))).toEqual([]);
    expect(crashesIn(began(december), RESTART, java(january))).toHaveLength(1);
  });
});

describe('masking', () => {
  it.each([
    'imei=§ mImsi: § getMeid() = § "iccid":"§" ro.ril.imei1]: x'.replaceAll('§', '<1234567890123456>'),
    'device <490154203237518>, dial tel:<5551234567> or +<14155550123> from <02:00:5e:10:00:01>',
    'Account {name=<Jo Doe>, type=com.example} and <jo.doe@example.com>.',
    'run cts --wifi-psk <"two words"> --wifi-ssid-to-psk Lab <hunter22> cmd wifi connect-network Lab wpa2 <s3cret!>',
    'psk=<"abc"> preSharedKey: <xyz> SSID: <Home> password=<p>',
    'Bearer <abcdef.123456> ?access_token=<abc>&x=1 <ya29.a0AfH6SMBx> <AIzaSyA1234567890abcdefghijk> <eyJhbGciOiJI.eyJzdWIi.c2ln>',
    'Cookie: <NID=1; a=b>',
    'am instrument -e method connectToNetwork -e ssid <"Lab"> -e psk <"hunter22"> -w, set_network 0 psk <x>',
    'run cts --wifi-network <Lab> --build-api-token <abc> --proxy https://jo:<s3cret>@10.0.0.1/x',
    '[persist.radio.iccid]: [<89014103211118510720>] [lab.wifi.psk]: <[x]> Password   :   <x>',
    'IMEI: <35-209900-176148-1>, phone number:   <555-010-1234>',
    'Authorization: token <abcdef123456> <ghp_0123456789abcdefghijk> AWS_SECRET_ACCESS_KEY=<abc>',
  ])('hides the bracketed parts of %j', (marked) => {
    const masked = marked.replace(/<.*?>/g, '[removed]');
    expect(maskPrivate(marked.replace(/<(.*?)>/g, '$1'))).toBe(masked);
    expect(maskPrivate(masked)).toBe(masked);
  });

  it('hides a key in the stored list of networks', () =>
    expect(maskPrivate('<string name="PreSharedKey">&quot;a b&quot;</string>')).not.toContain('a b'));

  it.each([
    'http://localhost:8080/a@b password:   null [lab.wifi.psk]: []',
    'at com.android.internal.os.RuntimeInit.main(RuntimeInit.java:592) frameId=12345678 timeInMs=123456789',
    'Window{1 token=android.os.BinderProxy@1a2b3c} android.hardware.nfc@1.2-service system@framework@boot.art',
    'pc 000000000020a2b0 libart.so (helper+4016) vendor@lib.so password=null psk: * serial=2B071FDH3004KT',
  ])('leaves %j', (text) => expect(maskPrivate(text)).toBe(text));
});
