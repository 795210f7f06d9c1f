import { noteFailure, setAside } from '../../shared/features/uploads';
import type { Subscriber, UploadMessage } from '../../shared/platform/topic';
import type { Services } from '../../shared/storage/services';
import { WorkerDied, WorkerProcess, type WorkerSetup } from './worker-process';

/**
 * Uploads share one worker. If it dies, each that it held is tried in a worker of its own, one after another, while new
 * uploads go on. So only an upload that kills a worker by itself is set aside.
 */
export class IngestWorkers {
  private readonly shared: WorkerProcess;
  private solitary: WorkerProcess | undefined;
  private lastInLine: Promise<unknown> = Promise.resolve();
  private isStopped = false;

  constructor(private readonly setup: WorkerSetup) {
    this.shared = new WorkerProcess(setup);
    this.shared.start();
  }

  /** For one project's messages. */
  subscriberOf(services: Services): Subscriber {
    return {
      deliver: (message) => this.deliver(services, message),
      deadLetter: (message) => setAside(services, message),
    };
  }

  private async deliver(services: Services, message: UploadMessage): Promise<void> {
    try {
      await this.shared.run({ name: 'ingest', message });
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      services.log.warn({ ...message, cause: error.message }, 'ingest cut short; it is tried alone');
      const turn = this.lastInLine.then(() => this.deliverAlone(services, message));
      this.lastInLine = turn.catch(() => {});
      await turn;
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all([this.shared.stop(), this.solitary?.stop()]);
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
