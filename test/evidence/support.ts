import { escape } from '../../testing/inputs/xml';

export const START = Date.UTC(2026, 2, 1);

const attributesOf = (attributes = {}) =>
  Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${escape(String(value)).replaceAll('"', '&quot;').replaceAll('\n', '&#10;')}"`)
    .join('');

/** `modules` maps a name to its cases, and each `Class#method` to `pass` or a failure: `{trace, ...attributes}`. */
export function resultXml(modules, { build = 100, start = START, head = {}, history = '', reason = undefined } = {}) {
  const testOf = ([name, outcome]) => {
    const [className, method] = name.split('#');
    const { trace = '', ...attributes } = outcome;
    const failure = `<Failure${attributesOf({ message: trace.split('\n')[0], ...attributes })}><StackTrace>${escape(trace)}</StackTrace></Failure>`;
    const test = outcome === 'pass' ? `"pass"/>` : `"fail">${failure}</Test>`;
    return `<TestCase name="${className}"><Test name="${method}" result=${test}</TestCase>`;
  };
  const moduleOf = ([key, cases]) => {
    const [name, abi = 'arm64-v8a'] = key.split(' ').reverse();
    const why = reason ? `<Reason${attributesOf(reason)}/>` : '';
    return `<Module name="${name}" abi="${abi}" done="${!reason}">${why}${Object.entries(cases).map(testOf).join('')}</Module>`;
  };
  return `<Result${attributesOf({ start, end: start + 1000, suite_name: 'CTS', suite_plan: 'cts', devices: 'SER1', ...head })}>
    <Build build_fingerprint="acme/phone/phone:14/UP1A/${build}:user/release-keys"/>${history}
    ${Object.entries(modules).map(moduleOf).join('\n')}</Result>`;
}

export const javaCrash = (line = 12) => [
  'java.lang.RuntimeException: Unable to start activity',
  '\tat android.app.ActivityThread.performLaunchActivity(ActivityThread.java:3449)',
  `Caused by: java.lang.IllegalStateException: no display ${line}`,
  '\tat java.util.Objects.requireNonNull(Objects.java:220)',
  `\tat android.view.Display.getId(Display.java:${line})`,
  '\tat android.app.Activity.performCreate(Activity.java:7994)',
  '\t... 11 more',
];

export const nativeCrash = (process = 'cameraserver', offset = 44) => [
  '*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***',
  `pid: 7${offset}, tid: 7${offset}, name: binder  >>> ${process} <<<`,
  'signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------',
  "Abort message: 'stream is closed'",
  'backtrace:',
  `      #00 pc 00000000000${offset}6c4  /apex/com.android.runtime/lib64/bionic/libc.so (abort+164) (BuildId: 7f68)`,
  `      #01 pc 00000000000${offset}554  /data/app/~~${offset}==/lib/libcam.so (cam::Stream::flush(int) const+${offset}) (BuildId: ${offset})`,
];

export const STAMP = '2026.03.01_00.00.00';
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

/** Lines of a logcat with a UID column. `who` is such as `E AndroidRuntime`. */
export const logged = (who, texts, { time = '03-01 10:00:00.000', pid = 500 } = {}) =>
  [texts].flat().map((text) => `${time} shell ${pid} ${pid} ${who}: ${text}`);

const marker = (event, name, at) => logged('I TestRunner', `${event}: ${name.replace(/(.*)#(.*)/, '$2($1)')}`, at);

/** What the runner writes around a test. `died` leaves it without an end. */
export function ran(name, outcome, lines = [], at = undefined) {
  const end = { pass: ['finished'], fail: ['failed', 'finished'], died: [] }[outcome];
  return [...marker('started', name, at), ...lines.flat(), ...end.flatMap((event) => marker(event, name, at))];
}

export const logOf = (...lines) => `${lines.flat(2).join('\n')}\n`;

export async function evidenceOf(lab, module, name, query = {}) {
  const [run] = await lab.list(`/tests/${module}/runs`, query);
  return lab.get(`/tests/${module}/runs/${run.id}/evidence`, { name });
}
