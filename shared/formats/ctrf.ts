import { stripVTControlCharacters } from 'node:util';
import type { CaseResult, Result } from '../model/cases';
import { InvalidUpload } from '../model/errors';
import { quote } from '../model/wording';
import { CaseList } from './case-list';
import { addReason, caseName } from './case-text';
import { type Format } from './format';
import { asList, asNumber, asObject, asText, type JsonObject, readJson } from './syntax/json';
import { fromEpochMs } from './syntax/time';

export const ctrf: Format = {
  name: 'CTRF JSON',
  fileNames: /^ctrf-report.*\.json$/,
  mayRepeatJunit: true,
  // Many real files lack `reportFormat`.
  recognizes: ({ text }) =>
    /^\s*\{/.test(text) &&
    (/"reportFormat"\s*:\s*"CTRF"/.test(text) ||
      (/"results"\s*:\s*\{/.test(text) && /"tests"\s*:\s*\[/.test(text) && /"(tool|summary)"\s*:\s*\{/.test(text))),
  async read(file, context) {
    const { shared } = context;
    const cases = new CaseList(file, context, 'distinct');
    let [skips, retries] = [0, 0];
    const root = await readJson(file, 'results.tests', (test) => {
      const result = caseOf(test);
      if (result.result === 'skip') skips++;
      retries += asNumber(test.retries) ?? 0;
      if (test.rawStatus === 'interrupted') cases.markIncomplete(`${quote(result.name)} was interrupted.`);
      cases.add(
        result,
        [test.filePath, test.browser, test.device].map((part) => asText(part) ?? ''),
      );
    });
    const results = asObject(root.results);
    const summary = asObject(results.summary);
    if (Number(summary.failed) > 0) cases.expectFailures();
    // A reporter may count each attempt, and skips that it does not list.
    const unlistedSkips = Math.max((asNumber(summary.skipped) ?? 0) + (asNumber(summary.pending) ?? 0) - skips, 0);
    shared.noteUnlistedTests(file.name, Number(summary.tests) - cases.count - retries - unlistedSkips);
    cases.end();

    const [start, stop] = [Number(summary.start), Number(summary.stop)];
    shared.noteTime(fromEpochMs(start), stop >= start ? stop - start : undefined);
    shared.noteTitle(asText(asObject(results.tool).name));
    const { buildId, buildNumber, branchName } = asObject(results.environment);
    const build = asText(buildId) || asText(buildNumber) || asNumber(buildNumber)?.toString();
    const branch = asText(branchName);
    if (build || branch) shared.noteBuild([{ build, branch }]);
  },
};

const RESULTS = new Map<unknown, Result>(
  Object.entries({ passed: 'pass', failed: 'fail', skipped: 'skip', pending: 'skip', other: 'skip' } as const),
);
/** By `rawStatus`, which is the tool's own word. */
const FAILURES = new Map<unknown, Result>(Object.entries({ timedOut: 'timeout', interrupted: 'exception' } as const));

function caseOf(test: JsonObject): CaseResult {
  const suite = asText(test.suite) ?? asList(test.suite).map(asText).filter(Boolean).join('/');
  if (!asText(test.name)) throw new InvalidUpload('A case has no name.');
  const name = caseName(suite, asText(test.name));
  const status = RESULTS.get(asText(test.status)?.trim().toLowerCase());
  if (!status) throw new InvalidUpload(`The status of ${quote(name)} must be ${[...RESULTS.keys()].join(', ')}.`);
  const duration = asNumber(test.duration);
  const result: CaseResult = {
    name,
    result: (status === 'fail' && FAILURES.get(test.rawStatus)) || status,
    durationMs: duration !== undefined && duration >= 0 ? duration : undefined,
  };
  // Retries are already folded: the status is that of the last attempt.
  const failedAttempts = asList(test.retryAttempts)
    .map(asObject)
    .filter((attempt) => attempt.status === 'failed');
  const isFlaky = failedAttempts.length > 0 || (test.flaky ?? Number(test.retries) > 0) === true;
  if (status === 'pass' && !isFlaky) return result;
  if (status === 'pass') result.failedBefore = true;
  for (const { message, trace } of status === 'pass' ? [test, ...failedAttempts] : [test]) {
    addReason(result, plain(message), plain(trace));
  }
  return result;
}

const plain = (text: unknown) => stripVTControlCharacters(asText(text) ?? '');
