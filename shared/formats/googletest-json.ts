import type { CaseResult } from '../model/cases';
import { InvalidUpload } from '../model/errors';
import { quote } from '../model/wording';
import { addReason, caseName } from './case-text';
import { type Format, type ReadContext } from './format';
import { isNearEpoch, neverStarted } from './googletest-time';
import { type FileSource, sourceOf } from './siblings';
import { asList, asObject, asText, type JsonObject, readJson } from './syntax/json';
import { durationMsOf } from './syntax/time';

export const googleTestJson: Format = {
  name: 'GoogleTest JSON',
  fileNames: /^test_detail\.json$/,
  mayRepeatJunit: true,
  recognizes: ({ text }) =>
    /^\s*\{/.test(text) && /"testsuites"\s*:\s*\[/.test(text) && /"(testsuite|AllTests)"/.test(text),
  async read(file, context) {
    const { shared } = context;
    const source = sourceOf(file.place);
    let count = 0;
    let hasFailure = false;
    let runStart: string | undefined;
    // These cannot be judged without the run's start, which comes last in a file whose keys were sorted.
    const undecided: { result: CaseResult; timestamp: string }[] = [];
    const add = (result: CaseResult, timestamp: string | undefined) => {
      if (result.result === 'pass' && neverStarted(timestamp, runStart)) result.result = 'skip';
      hasFailure ||= result.result === 'fail';
      shared.run.addCase(result);
    };
    // A suite's list of cases is called `testsuite`.
    const root = await readJson(file, 'testsuite', (entry, before) => {
      if (count++ === 0) runStart = RUN_START.exec(before)?.[1];
      const result = caseOf(entry, source, context);
      const timestamp = asText(entry.timestamp);
      if (runStart === undefined && isNearEpoch(timestamp)) undecided.push({ result, timestamp });
      else add(result, timestamp);
    });
    runStart = asText(root.timestamp);
    for (const { result, timestamp } of undecided) add(result, timestamp);
    if (Number(root.failures) > 0 && !hasFailure) {
      shared.noteUnlistedFailures(file.name, asText(root.name) ?? '', Number(root.failures));
    }
    shared.noteUnlistedTests(file.name, Number(root.tests) - count);
    shared.noteCases(count);
    shared.noteTitle(asText(root.name));
    shared.noteTime(startOf(root, context), durationMsOf(asText(root.time)));
  },
};

/** One that follows a bracket is a suite's. */
const RUN_START = /^[^[]*?"timestamp"\s*:\s*"([^"]*)"/;
const RAN = new Map(Object.entries({ RUN: true, COMPLETED: true, NOTRUN: false, SKIPPED: false, SUPPRESSED: false }));

function caseOf(entry: JsonObject, { place, attempt }: FileSource, context: ReadContext): CaseResult {
  const suite = asText(entry.classname) ?? '';
  const failures = asList(entry.failures);
  // A failure outside any test has neither a suite nor a name.
  const name = caseName(suite, asText(entry.name)) || (failures.length > 0 ? 'NonTestSuiteFailure' : '');
  if (!name) throw new InvalidUpload('A case has no name.');
  const ran = hasRun(entry, 'status') && (entry.result === undefined || hasRun(entry, 'result'));
  const result: CaseResult = {
    name,
    result: failures.length > 0 ? 'fail' : ran ? 'pass' : 'skip',
    durationMs: durationMsOf(asText(entry.time)),
    origin: [suite, '', '', place, ''],
    repeats: 'unknown',
    attempt,
  };
  // The first line is only the place, so the whole text is the message, as it is in the XML.
  for (const text of failures.map((failure) => asText(asObject(failure).failure))) addReason(result, text, text);
  if (result.result === 'skip') result.message = asText(asObject(asList(entry.skipped)[0]).message);
  context.shared.noteTime(startOf(entry, context), result.durationMs);
  return result;
}

/** `--gtest_list_tests` gives no status. */
function hasRun(entry: JsonObject, key: 'status' | 'result'): boolean {
  const word = asText(entry[key]) ?? 'NOTRUN';
  const ran = RAN.get(word.trim().toUpperCase());
  if (ran === undefined) throw new InvalidUpload(`The ${key} ${quote(word)} is not one that GoogleTest writes.`);
  return ran;
}

/** GoogleTest writes local time, and then adds a `Z`. */
function startOf(entry: JsonObject, { clock }: ReadContext): number | undefined {
  return clock.parse(asText(entry.timestamp)?.replace(/Z$/, ''));
}
