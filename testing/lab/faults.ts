// What goes wrong in the simulated lab. Every case that no fault names passes.
import { chance } from './chance';
import type { LabCase } from './modules';
import { MAIN, RELEASE, type Job } from './schedule';

export interface Outcome {
  /** A flaky case failed, and passed when it was tried again. */
  result: 'pass' | 'fail' | 'flaky' | 'skip';
  message?: string;
  /** The innermost frames of the trace. */
  frames?: string[];
}

interface Fault {
  module: RegExp;
  /** Matches `class#method`. */
  cases: RegExp;
  when(job: Job): boolean;
  result?: Outcome['result'];
  /** The share of builds in which it strikes. */
  rate?: number;
  /** Given a number that differs from one failure to the next, as addresses and timings do. */
  message?(varying: number): string;
  frames?: string[];
}

/** On the main branch, from `first` days ago to `last`. */
const during = (first: number, last: number, product?: string) => (job: Job) =>
  job.branch === MAIN && job.age <= first && job.age >= last && (product ?? job.product) === job.product;
const on = (product: string) => (job: Job) => job.product === product;
const always = () => true;

const ASSERT = ['org.junit.Assert.fail(Assert.java:89)', 'org.junit.Assert.assertTrue(Assert.java:42)'];

const NEWLY_BROKEN: Fault[] = [
  {
    module: /^CtsCamera/,
    cases: /(Still|Recording).*#test(Zoom|JpegExif)(Repeatedly)?$/,
    when: (job) => during(0, 0, 'heron')(job) || (job.isPresubmit && job.age === 1),
    message: (n) =>
      `java.lang.AssertionError: Camera 0: crop region Rect(0, 0 - 4032, 3024) is not within 2% of the requested one in frame ${n % 90}`,
    frames: [
      ...ASSERT,
      'android.hardware.camera2.cts.helpers.CameraErrorCollector.expectRectsAreSimilar(CameraErrorCollector.java:412)',
    ],
  },
  {
    // One crash that shows in three modules.
    module: /^Cts(View|Graphics|MediaDecoder)/,
    cases: /(SurfaceView|TextureView)Test#testRotate|HardwareRendererTest#testSetColorSpace|PlaybackTest#testHevc4k/,
    when: during(1, 0, 'plover'),
    message: (n) => `android.os.DeadObjectException: SurfaceFlinger died during transaction 0x${n.toString(16)}`,
    frames: [
      'android.os.BinderProxy.transactNative(Native Method)',
      'android.view.SurfaceControl$Transaction.apply(SurfaceControl.java:2913)',
    ],
  },
  {
    module: /KeyMint/,
    cases: /Attestation\/1/,
    when: during(2, 0, 'heron'),
    message: () =>
      'KeyMintTest.cpp:1184: Failure\nExpected equality of these values:\n  ErrorCode::OK\n  result\n    Which is: ATTESTATION_KEYS_NOT_PROVISIONED',
  },
  { module: /Sensors/, cases: /DirectChannel/, when: during(1, 0, 'heron') },
];

const LONG_BROKEN: Fault[] = [
  {
    module: /^CtsBluetooth/,
    cases: /LeScanTest#testStartScan(_fromBackground|_afterRestart)/,
    when: during(13, 0, 'plover'),
    message: (n) => `java.lang.AssertionError: No scan result within ${5000 + (n % 40)} ms`,
    frames: ASSERT,
  },
  {
    module: /^CtsDeqp/,
    cases: /filtering\.(cube|3d)#rgba?(16|32)f_linear/,
    when: during(6, 0),
    message: (n) => `Fail: Image verification failed: got ${n % 700} invalid pixels`,
  },
];

const FIXED: Fault[] = [
  {
    module: /^CtsNet/,
    cases: /DnsResolverTest#test(Query|Cancel)(Repeatedly)?$/,
    when: during(4, 1, 'cf_x86_64_phone'),
    message: () =>
      'android.net.DnsResolver$DnsException: android.system.ErrnoException: resNetworkResult failed: ETIMEDOUT',
    frames: ['android.net.DnsResolver.lambda$registerFDListener$9(DnsResolver.java:451)'],
  },
  {
    module: /^CtsPermission/,
    cases: /OneTime.*#test(Revoke|AutoReset)/,
    when: (job) => during(21, 16)(job) || (job.branch === RELEASE && job.age === 15),
    message: () => 'java.lang.AssertionError: ACCESS_FINE_LOCATION expected:<-1> but was:<0>',
    frames: ASSERT,
  },
  {
    module: /AudioCore/,
    cases: /Stream\/2/,
    when: during(12, 8, 'plover'),
    message: () =>
      "VtsHalAudioCoreModuleTargetTest.cpp:2716: Failure\nExpected the transaction 'openStream' to succeed\n  but it has failed with: Status(-5, EX_ILLEGAL_STATE)",
  },
  {
    // Caught before it was submitted.
    module: /^CtsWidget/,
    cases: /TextViewTest#testSetText/,
    when: (job) => job.isPresubmit && job.age === 2,
    message: () =>
      "java.lang.NullPointerException: Attempt to invoke virtual method 'int android.text.Layout.getLineCount()' on a null object reference",
    frames: [
      'android.widget.TextView.checkForRelayout(TextView.java:11257)',
      'android.widget.TextView.setText(TextView.java:7188)',
    ],
  },
];

const FLAKY: Fault[] = [
  {
    module: /^CtsWifi/,
    cases: /WifiManagerTest#test(Roam|Connect_afterRestart)$/,
    when: (job) => job.branch === MAIN && job.age > 0,
    rate: 0.14,
    message: (n) => `java.util.concurrent.TimeoutException: Not connected to lab-5g after ${30_000 + (n % 900)} ms`,
    frames: ['com.android.compatibility.common.util.PollingCheck.check(PollingCheck.java:95)'],
  },
  {
    module: /^CtsWidget/,
    cases: /(Toast|PopupWindow)Test#testDismiss$/,
    when: always,
    result: 'flaky',
    rate: 0.12,
    message: () => 'junit.framework.AssertionFailedError: The window is still showing',
    frames: ASSERT,
  },
  {
    module: /Gnss/,
    cases: /#GetLocation/,
    when: on('plover'),
    result: 'flaky',
    rate: 0.3,
    message: (n) => `gnss_hal_test.cpp:214: Failure\nNo location after ${75 + (n % 9)} s`,
  },
];

const UNSUPPORTED: Fault[] = [
  { module: /KeyMint/, cases: /strongbox/, when: on('cf_x86_64_phone'), result: 'skip' },
  { module: /^CtsCamera/, cases: /FlashControl/, when: on('cf_x86_64_phone'), result: 'skip' },
  { module: /^CtsMediaDecoder/, cases: /Av1/, when: on('plover'), result: 'skip' },
  { module: /Radio/, cases: /slot2/, when: on('plover'), result: 'skip' },
];

const FAULTS = [...UNSUPPORTED, ...NEWLY_BROKEN, ...LONG_BROKEN, ...FIXED, ...FLAKY];

/** What becomes of each case of a module in one job. */
export function outcomesOf(module: string, job: Job): (testCase: LabCase) => Outcome {
  const faults = FAULTS.filter((fault) => fault.module.test(module) && fault.when(job));
  return ({ className, method }) => {
    const name = `${className}#${method}`;
    const luck = (purpose: string) => chance(purpose, name, job.build, job.product);
    const fault = faults.find(({ cases, rate = 1 }) => cases.test(name) && luck('strikes') < rate);
    if (!fault) return { result: 'pass' };
    return {
      result: fault.result ?? 'fail',
      message: fault.message?.(Math.floor(luck('text') * 1e7)),
      frames: fault.frames,
    };
  };
}

/** The device drops off USB half way through this module. Only the earlier loss has been retried yet. */
export function lossOf({ age, branch, product, isPresubmit }: Job): { module: string; isRetried: boolean } | undefined {
  if (branch !== MAIN || isPresubmit) return undefined;
  if (age === 5 && product === 'heron') return { module: 'CtsOsTestCases', isRetried: true };
  return age === 0 && product === 'plover' ? { module: 'CtsWifiTestCases', isRetried: false } : undefined;
}
