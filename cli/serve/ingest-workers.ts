import { noteFailure, setAside } from '../../shared/features/uploads';
import type { Subscriber, UploadMessage } from '../../shared/platform/topic';
import type { Services } from '../../shared/storage/services';
import { WorkerDied, WorkerProcess, type WorkerSetup } from './worker-process';

/**
 * Uploads share one worker. If it dies, each that it held is tried in a worker of its own, one after another, while new
 * uploads go on. So only an upload that kills a worker by itself is set aside.
 */
export class IngestWorkers implements Subscriber {
  private readonly shared: WorkerProcess;
  private solitary: WorkerProcess | undefined;
  private lastInLine: Promise<unknown> = Promise.resolve();
  private isStopped = false;

  constructor(
    private readonly setup: WorkerSetup,
    private readonly services: Services,
  ) {
    this.shared = new WorkerProcess(setup);
    this.shared.start();
  }

  async deliver(message: UploadMessage): Promise<void> {
    try {
      await this.shared.run({ name: 'ingest', message });
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      this.services.log.warn({ ...message, cause: error.message }, 'ingest cut short; it is tried alone');
      const turn = this.lastInLine.then(() => this.deliverAlone(message));
      this.lastInLine = turn.catch(() => {});
      await turn;
    }
  }

  deadLetter(message: UploadMessage): Promise<void> {
    return setAside(this.services, message);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all([this.shared.stop(), this.solitary?.stop()]);
  }

  private async deliverAlone(message: UploadMessage): Promise<void> {
    if (this.isStopped) throw new Error('The server is stopping.');
    const worker = (this.solitary = new WorkerProcess(this.setup));
    try {
      await worker.run({ name: 'ingest', message });
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      await noteFailure(this.services, message, error);
      await this.deadLetter(message);
    } finally {
      await worker.stop();
    }
  }
}
