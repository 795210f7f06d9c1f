import { getUpload, noteFailure, setAside } from '../../shared/features/uploads';
import type { Subscriber, UploadMessage } from '../../shared/platform/topic';
import type { Services } from '../../shared/storage/services';
import { Line } from './line';
import { WorkerDied, WorkerProcess, type WorkerSetup } from './worker-process';

/** As sent. A larger file holds up its worker for longer than a small upload takes in all. */
const MAX_SMALL_BYTES = 256 * 1024;
/** A large upload waits as though it had come this much later, so that a smaller one passes it, but not for ever. */
const DELAY_MS_PER_MB = 1000;

/**
 * One worker takes large uploads one at a time, which bounds its memory, and small ones while it has no large one.
 * Otherwise those go to a second worker, which is started when it is first needed.
 *
 * If a worker dies, each upload that it held is tried in a worker of its own, one after another, while new uploads go
 * on. So only an upload that kills a worker by itself is set aside.
 */
export class IngestWorkers {
  private readonly main: WorkerProcess;
  private readonly express: WorkerProcess;
  private solitary: WorkerProcess | undefined;
  private readonly large = new Line();
  private readonly suspects = new Line();
  private isStopped = false;

  constructor(private readonly setup: WorkerSetup) {
    this.main = new WorkerProcess(setup);
    this.express = new WorkerProcess(setup);
    this.main.start();
  }

  /** For one project's messages. */
  subscriberOf(services: Services): Subscriber {
    return {
      deliver: (message, _, stepAside) => this.deliver(services, message, stepAside),
      deadLetter: (message) => setAside(services, message),
    };
  }

  private async deliver(services: Services, message: UploadMessage, stepAside?: () => void): Promise<void> {
    const { bytes = 0 } = (await getUpload(services.entities, message.uploadId)) ?? {};
    const ingestIn = (worker: WorkerProcess): Promise<void> => worker.run({ name: 'ingest', message });
    try {
      if (bytes <= MAX_SMALL_BYTES) return await ingestIn(this.large.isBusy ? this.express : this.main);
      stepAside?.();
      // A line takes a while to clear, and the first small upload should not wait for a worker's start.
      if (this.large.isBusy && !this.isStopped) this.express.start();
      await this.large.run(performance.now() + (bytes / 1e6) * DELAY_MS_PER_MB, () => ingestIn(this.main));
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      services.log.warn({ ...message, cause: error.message }, 'ingest cut short; it is tried alone');
      await this.suspects.run(performance.now(), () => this.deliverAlone(services, message));
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all([this.main.stop(), this.express.stop(), this.solitary?.stop()]);
  }

  private async deliverAlone(services: Services, message: UploadMessage): Promise<void> {
    if (this.isStopped) throw new Error('The server is stopping.');
    const worker = (this.solitary = new WorkerProcess(this.setup));
    try {
      await worker.run({ name: 'ingest', message });
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      await noteFailure(services, message, error);
      await setAside(services, message);
    } finally {
      await worker.stop();
    }
  }
}
