// The entry point of a worker process: it opens the data folder and runs the tasks that the server sends it.
import { createAlertJob } from '../../functions/alert';
import { inEachProject } from '../../shared/features/projects';
import { createIngest } from '../../shared/features/uploads';
import { messageOf } from '../../shared/model/errors';
import { openDataFolder } from '../../shared/platform/embedded/data-folder';
import type { Reply, Task, WorkerSetup } from './worker-process';

// A terminal or systemd signals the whole group. It is the server that ends its workers, or its death.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.on('disconnect', () => process.exit());

function reply(message: Reply): void {
  process.send!(message, (error: Error | null) => error && process.exit());
}

process.once('message', ({ folder, settings }: WorkerSetup) => {
  const ports = openDataFolder(folder, settings);
  const runJob = createAlertJob(ports);
  const ingest = inEachProject(ports, createIngest);
  process.on('message', ({ id, task }: { id: number; task: Task }) => {
    const work: Promise<unknown> =
      task.name === 'ingest' ? ingest.deliver(task.message) : runJob(Infinity, task.project);
    work.then(
      (answer) => reply({ id, answer }),
      (error: unknown) => reply({ id, error: messageOf(error) }),
    );
  });
});
