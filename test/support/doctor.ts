import { createAlertJob } from '../../functions/alert';
import { runCli } from './cli';

/** Runs `vts-dashboard doctor`, and gives its findings by the names of their checks. */
export async function doctor(url, ...args) {
  const { code, stdout, stderr } = await runCli(['doctor', '--json', '--url', url, ...args]);
  expect(stderr).toBe('');
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { code, findings: Object.fromEntries(lines.map(({ name, ...finding }) => [name, finding])) };
}

/** No list shows the test uploads, and once a later job has ended their deletion, nothing stored speaks of them. */
export async function expectNoTrace(ports, client) {
  for (const path of ['/uploads', '/tests', '/plans', '/notifications']) expect(await client.list(path)).toEqual([]);
  await createAlertJob({ ...ports, now: () => Date.now() + 3600_000 })();
  for (const kind of await ports.entities.kinds()) {
    expect(JSON.stringify(await ports.entities.query({ kind, limit: 100 }))).not.toContain('doctor');
  }
  for await (const { name } of ports.objects.list('uploads/')) expect(name).toBeUndefined();
}
