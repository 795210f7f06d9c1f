import { plainCases, RESULT_WRITERS } from '../../testing/inputs/lab-formats';
import { startLab } from '../support/lab';

it('ends the breakage of a crash before any test once a build runs clean', async () => {
  const lab = await startLab();
  async function brokenAfter(text, build) {
    await lab.upload(text, { module: 'app', build });
    await lab.runAlerts();
    return (await lab.list('/tests/app/breakages')).map((breakage) => breakage.case);
  }
  const crash = 'INSTRUMENTATION_STATUS: stack=boom\nINSTRUMENTATION_STATUS_CODE: -2\nINSTRUMENTATION_CODE: 0\n';
  expect(await brokenAfter(crash, '1')).toEqual(['Test process failure']);
  expect(await brokenAfter([...RESULT_WRITERS.instrumentation(plainCases(2), 2)].join(''), '2')).toEqual([]);
});
