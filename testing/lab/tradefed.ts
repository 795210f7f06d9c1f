// The lab's CTS and VTS invocations, as Tradefed writes them.
import escapeHtml from 'escape-html';
import { around } from './chance';
import { lossOf, outcomesOf, type Outcome } from './faults';
import type { LabCase, LabModule } from './modules';
import { MAIN, MINUTE_MS, type Job } from './schedule';

const RUNNER_FRAMES = [
  'java.lang.reflect.Method.invoke(Native Method)',
  'org.junit.runners.model.FrameworkMethod$1.runReflectiveCall(FrameworkMethod.java:59)',
  'org.junit.internal.runners.statements.InvokeMethod.evaluate(InvokeMethod.java:17)',
  'org.junit.runners.ParentRunner.runLeaf(ParentRunner.java:366)',
  'androidx.test.runner.AndroidJUnitRunner.onStart(AndroidJUnitRunner.java:463)',
];
const ATTEMPT_MS = 70 * MINUTE_MS;

interface Attempt {
  startMs: number;
  /** The module in which the device was lost. */
  lostIn?: string;
  retryOfMs?: number;
}

/** The `test_result.xml` of each attempt. */
export function resultFiles(plan: 'cts' | 'vts', modules: LabModule[], job: Job): string[] {
  const startMs = job.startMs + (plan === 'cts' ? ATTEMPT_MS : 0);
  const loss = plan === 'cts' ? lossOf(job) : undefined;
  const attempts: Attempt[] = [{ startMs, lostIn: loss?.module }];
  if (loss?.isRetried) attempts.push({ startMs: startMs + 2 * ATTEMPT_MS, retryOfMs: startMs });
  return attempts.map((attempt) => resultXml(plan, modules, job, attempt));
}

function resultXml(plan: string, modules: LabModule[], job: Job, { startMs, lostIn, retryOfMs }: Attempt): string {
  const lostAt = modules.findIndex(({ name }) => name === lostIn);
  const doneCount = lostAt < 0 ? modules.length : lostAt;
  const release = job.branch === MAIN ? 16 : 15;
  const endMs = startMs + around(ATTEMPT_MS * 0.8, 0.15, plan, job.build, job.product);
  const history = retryOfMs
    ? `<RunHistory><Run start="${retryOfMs}" end="${retryOfMs + ATTEMPT_MS}" /></RunHistory>`
    : '';
  return `<?xml version='1.0' encoding='UTF-8' standalone='no' ?>
<Result start="${startMs}" end="${endMs}" suite_name="${plan.toUpperCase()}" suite_version="${release}_r2" suite_plan="${plan}" suite_build_number="${job.testBuild}" report_version="5.0" command_line_args="${plan}" devices="${job.serial}" host_name="${job.host}" log_url="https://ci.example.com/builds/${job.build}/${job.product}/${plan}">
<Build build_fingerprint="example/${job.product}/${job.product}:${release}/BP1A.250305.019/${job.build}:userdebug/dev-keys" />${history}
<Summary modules_done="${doneCount}" modules_total="${modules.length}" />
${modules
  .slice(0, doneCount + 1)
  .map((module) => moduleXml(module, job, module.name === lostIn))
  .join('\n')}
</Result>`;
}

function moduleXml({ name, cases }: LabModule, job: Job, isLost: boolean): string {
  const ran = isLost ? cases.slice(0, cases.length / 2) : cases;
  const loss = `com.android.tradefed.device.DeviceNotAvailableException: Could not find device ${job.serial}`;
  const outcomeOf = outcomesOf(name, job);
  const runtime = around(20_000 + cases.length * 400, 0.2, name, job.build, job.product);
  const lines = [
    `<Module name="${name}" abi="${job.abi}" runtime="${runtime}" done="${!isLost}" total_tests="${cases.length}">`,
  ];
  if (isLost) lines.push(`<Reason message="${loss}" />`);
  ran.forEach((testCase, at) => {
    if (testCase.className !== ran[at - 1]?.className) lines.push(`<TestCase name="${testCase.className}">`);
    const isCutOff = isLost && at === ran.length - 1;
    lines.push(testXml(testCase, isCutOff ? { result: 'fail', message: loss } : outcomeOf(testCase)));
    if (testCase.className !== ran[at + 1]?.className) lines.push('</TestCase>');
  });
  return [...lines, '</Module>'].join('\n');
}

function testXml({ className, method }: LabCase, { result, message = '', frames }: Outcome): string {
  if (result === 'pass') return `<Test result="pass" name="${method}" />`;
  if (result === 'skip') return `<Test result="ASSUMPTION_FAILURE" name="${method}" />`;
  const own = `${className}.${method}(${className.split('.').at(-1)}.java:${around(400, 0.8, method)})`;
  const trace = [message, ...(frames ? [...frames, own, ...RUNNER_FRAMES] : [])].join('\n\tat ');
  return `<Test result="${result === 'flaky' ? 'pass' : 'fail'}" name="${method}"><Failure message="${escapeHtml(message).replaceAll('\n', '&#10;')}"><StackTrace>${escapeHtml(trace)}</StackTrace></Failure></Test>`;
}
