// Runs the tutorial's commands in a shell. Each line of a block of text must be in the output of the commands before it.
import { exec } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PROGRAM, serve } from '../support/cli';

const TUTORIAL = readFileSync('docs/tutorial.md', 'utf8');
const [start, ...steps] = [...TUTORIAL.matchAll(/```sh\n([^`]*)```(?:\s*```text\n([^`]*)```)?/g)];

function run(commands, url) {
  const script = commands
    .replaceAll('npx vts-dashboard', `"${process.execPath}" "${PROGRAM}"`)
    .replaceAll('curl ', 'curl --fail ')
    .replaceAll('http://127.0.0.1:8080', url);
  return new Promise((done) =>
    exec(`set -e\n${script}`, { env: { ...process.env, VTS_URL: url } }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

test('the tutorial takes a build from broken to ready', async () => {
  expect(start[1]).toBe('npm ci && npm start\n');
  expect(steps.filter(([, , shown]) => shown)).toHaveLength(TUTORIAL.split('```text').length - 1);
  const server = await serve();

  for (const [, commands, shown = ''] of steps) {
    const { code, output } = await run(commands, server.url);
    expect({ commands, output, code }).toMatchObject({ code: commands.includes('# exits with 1') ? 1 : 0 });
    for (const line of shown.split('\n')) expect(output).toContain(line);
    await server.runAlerts();
  }

  const [broken] = await server.list('/tests/CtsCameraTestCases/runs', { build: '1002' });
  const name = 'android.camera.cts.CaptureTest#testZoom';
  const { crashes } = await server.get(`/tests/CtsCameraTestCases/runs/${broken.id}/evidence`, { name });
  expect(JSON.stringify(crashes)).toContain('cam::Zoom::crop');
});
