// Which failures are one cluster. A known issue can name a cluster, so a change here ends such issues, and needs a
// migration of the stored lists of breakages.
import { hash } from 'node:crypto';
import { maskReason } from './reasons';

export interface Cause {
  /** The message, with `*` for what varies. */
  reason: string;
  /** Set only where the reason is vague: the method that threw or, failing that, the case's class. May be empty. */
  site?: string;
}

const ID_LENGTH = 16;
/** The lists of breakages keep this much of a message unchanged, and must agree with those who read all of it. */
const MESSAGE_LENGTH = 998;
const MAX_SITE_LENGTH = 300;

const NAME_OF_ERROR = /(?<![\w.$*])[\w.$*]*(?:Error|Exception|Failure)\b/g;
/** Tradefed ends the message of any test whose process died with it. */
const ADVICE = 'Check device logcat for details';
/** What assertion libraries and test runners say of any failure. */
const STOCK_WORDS = new Set(
  `actual after and are assert asserted assertion be but case check condition different empty equal equals error
  exception expect expected expecting fail failed failure false found got in is it milliseconds ms none not null of
  out received same seconds should test the timed timeout to true unexpected unknown value values was were
  argument arguments array arrays at bounds completion crashed details differed due element first for greater index
  instrumentation invoked least length lengths less most nothing process reason run size subject than that thrown
  wanted`.split(/\s+/),
);

/** A frame of Java, of JavaScript, or of Python, without its line, which moves with every edit of the file. */
const FRAME = /^\s*(?:at (?:async )?(?:\S*\/)?([^\s(/]+) ?\(|File "(?:.*[/\\])?(.+)", line \d+, in (.+))/;
/** These only throw on behalf of their caller. */
const ASSERTS =
  /^(?:java|jdk|sun|kotlin|junit|org\.(?:junit|hamcrest|mockito|testng|assertj|opentest4j)|com\.google\.common|com\.android\.compatibility\.common)\.|^(?:case|asserts)\.py/;

export function reasonOf(message = ''): string {
  return maskReason(message.slice(0, MESSAGE_LENGTH));
}

/** Whether a reason has no word of its own, so that failures which share it may well have nothing in common. */
export function isVague(reason: string): boolean {
  const words =
    reason
      .replace(ADVICE, '')
      .replace(NAME_OF_ERROR, ' ')
      .match(/\p{L}{2,}/gu) ?? [];
  return words.every((word) => STOCK_WORDS.has(word.toLowerCase()));
}

/** See `Cause.site`. */
export function siteOf(name: string, trace = ''): string {
  const frames = trace.split('\n').flatMap((line) => {
    const [, method, file, pythonMethod] = FRAME.exec(line.slice(0, 1000)) ?? [];
    return method ?? (file ? `${file}:${pythonMethod!.trim()}` : []);
  });
  if (trace.includes('(most recent call last)')) frames.reverse();
  // The compiler numbers lambdas and anonymous classes anew in each build.
  const thrower = frames.find((frame) => !ASSERTS.test(frame))?.replace(/(\$|Lambda)\d+/g, '$1');
  return (thrower ?? name.slice(0, Math.max(name.indexOf('#'), 0))).slice(0, MAX_SITE_LENGTH).toWellFormed();
}

/** A vague reason joins no failures of different modules, since one helper can throw for many causes. */
export function clusterIdOf(module: string, { reason, site }: Cause): string {
  const parts = site === undefined ? [reason] : [reason, module, ...(site ? [site] : [])];
  return hash('sha256', JSON.stringify(parts)).slice(0, ID_LENGTH);
}
