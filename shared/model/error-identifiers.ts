// Tradefed names why a test or a module failed, in `error_name` and `error_code`. Its exceptions spell that as
// `[NAME|CODE|STATUS]`, and a stored message carries it in the same way.

/** `lost` is the device, and `lab` the host, the configuration or the device's setup. */
export type Blame = 'lost' | 'lab' | 'product';

/** Tradefed's own ranges do not say who is at fault. The first match wins; timeouts and cancellations blame nobody. */
const BLAME_OF_CODES: [from: number, to: number, blame?: Blame][] = [
  [500003, 500003],
  [500007, 500007],
  [500016, 500016],
  [502000, 502000],
  [500001, 505999, 'lab'],
  [520001, 520113, 'lab'],
  [520200, 520200, 'product'],
  [520201, 520201, 'lost'],
  [520202, 520202, 'product'],
  [520500, 520503, 'lost'],
  [520750, 520751, 'lost'],
  [520752, 520753, 'product'],
  [520754, 520754, 'lab'],
  [530010, 530012, 'lab'],
  [530014, 530014, 'lab'],
  [530016, 530016, 'lab'],
];

/** For a file that has the name alone. */
const CODE_OF_NAME = new Map([
  ['APK_INSTALLATION_FAILED', 520001],
  ['INSTRUMENTATION_CRASH', 520200],
  ['ADB_DISCONNECT', 520201],
  ['INSTRUMENTATION_LOWMEMORYKILLER', 520202],
  ['DEVICE_UNAVAILABLE', 520750],
  ['DEVICE_UNRESPONSIVE', 520751],
  ['DEVICE_CRASHED', 520752],
  ['UNEXPECTED_REBOOT', 520753],
]);

const OWN_IDENTIFIER = /^\[\w+\|(\d{6})\]$/m;
const QUOTED_IDENTIFIER = /\[\w+\|(\d{6})\|\w+\]/;
/** An identifier further on belongs to some cause in a trace. */
const SEARCHED_LENGTH = 2000;

function blameOfCode(code: number): Blame | undefined {
  return BLAME_OF_CODES.find(([from, to]) => from <= code && code <= to)?.[2];
}

export function blameIn(message = ''): Blame | undefined {
  const start = message.slice(0, SEARCHED_LENGTH);
  const code = (OWN_IDENTIFIER.exec(start) ?? QUOTED_IDENTIFIER.exec(start))?.[1];
  return code ? blameOfCode(Number(code)) : undefined;
}

/** With a note, it fits the 1,000 characters that lists keep of a message. */
const MAX_FIRST_LINE = 500;

/** Lists show a message's first line and keep only its start, so a note goes second, or first if it would be cut. */
export function withSecondLine(message: string, line: string): string {
  if (message.search(/$/m) > MAX_FIRST_LINE) return `${line}\n${message}`;
  return message ? message.replace(/$/m, () => `\n${line}`) : line;
}

/** Adds the identifier to a message, if it blames the lab or the product and the message does not say so already. */
export function withIdentifier(message: string, name = '', codeText?: string): string {
  const code = Number(codeText) || CODE_OF_NAME.get(name);
  const blame = code && /^[A-Z][A-Z\d_]{0,99}$/.test(name) && blameOfCode(code);
  return blame && blameIn(message) !== blame ? withSecondLine(message, `[${name}|${code}]`) : message;
}
